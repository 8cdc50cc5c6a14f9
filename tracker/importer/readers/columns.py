"""Finds each column's role (model, score, date and so on) from the header."""

import re
from dataclasses import dataclass

from tracker.errors import InputError
from tracker.importer.readers import numbers
from tracker.importer.readers.cells import MISSING, quote, tick, tidy
from tracker.importer.readers.grid import GridRow
from tracker.importer.records import Options

BOUND = r"((score|rating|elo|ci|conf|95) ?)*({})( (bound|limit|ci|95|score))*"
STDERR = r"(std[ _]?err(or)?|standard error|sem?)"
HEADERS = {  # each role's usual headers as `words` gives them, the surest first
    "ignore": (),
    "model": (
        r"(ai |language )?models?( ?name)?|modell|modelo|modello|mod[eè]le|модель|模型",
        r"model (id|version|key|slug|name or path)|llm|system",
        r"name",
    ),
    "score": (r"scores?",),
    "released": (r"(model )?released?( ?date| on| at| month)?|date (of )?released?|launch date",),
    "date": (
        r"date|day|datum|fecha|as of|snapshot( date)?",
        r"(evaluated|tested|measured)( on| at| date)?|(eval|evaluation|test|run) date"
        r"|date (evaluated|tested|measured)|timestamp|date ?time",
    ),
    "open": (
        r"(is )?(open|closed|proprietary)( ?(weights?|source))?|openness|open (or |vs )?closed",
        r"(openness )?label|(model )?access(ibility)?|weights",
        r"(model )?licen[cs]e( type)?",
    ),
    "low": (BOUND.format("low|lower|lo|q025"),),
    "high": (BOUND.format("high|higher|upper|hi|q975"),),
    "margin": (
        r"(score )?(±|margin( of error)?|moe|half ?width|plus ?minus)( 95)?|(95 )?ci( ?95)?",
    ),
    "stderr": (STDERR,),
    "variant": (
        r"(reasoning |thinking )?(effort|mode|level|budget)|thinking|variant|setting"
        r"|config(uration)?|scaffold(ing)?|agent|harness|quant(i[sz]ation)?|dtype|resolution"
        r"|temperature|prompt (style|template|version)",
    ),
    "task": (r"(task|benchmark|dataset|eval|evaluation|suite)s?( name)?",),
    "metric": (r"metric( name)?",),
    # These may as well describe the model, so they are tasks only if a model has several.
    "topic": (r"(sub ?)?(category|subject|domain|topic|set|task)|language|lang|split|test",),
    "question": (
        r"(question|sample|item|doc|example|problem|instance|prompt|(test )?case)( (id|no|index))?"
        r"|(task|test) (id|no|index)|id|qid|q|idx|input",
    ),
}
# The roles that more than one column can have.
SEVERAL = ("ignore", "variant", "task", "metric", "topic", "question")
INTERVAL = ("low", "high", "margin", "stderr")
SCORE_LIKE = re.compile(r"\b(score|accuracy|acc|elo|rating|result|value|points)\b")
OUTCOME = re.compile(r"(is )?(correct|pass(ed)?|success|solved|resolved)")
NEVER_SCORE = re.compile(
    r"|no|nr|row|index|unnamed \d+|n|year|seed|run|trial|epoch|repeat|version"
    r"|(n |num )?(few ?)?shots?"
    r"|(.* )?(id|votes|count|samples|std|stderr|sd|se|size|length|window|tokens|layers)"
    r"|(total |active |num |n )?(params|parameters)( .*)?|context( .*)?"
)
RANK = re.compile(r"rank( ub| spread)?|ranking|position|place")
SUMMARY = re.compile(r"(overall|average|avg|mean|total)( score)?")
LOWER_IS_BETTER = re.compile(
    r"\b(errors?|err|loss|latency|perplexity|ppl|rank|cost|price|time|seconds|ms|duration"
    r"|wer|cer|mae|mse|rmse|fid|fvd|brier|hallucinations?|failures?|fail rate|toxicity"
    r"|lower is better)\b|↓"
)


def words(header: str) -> str:
    """One spelling for `releaseDate`, `RELEASE_DATE` and `Release date:`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", re.sub(r"\+/?-", "±", header[:200]))
    return " ".join(re.findall(r"[^\W_]+|[±↓]", spaced.casefold()))


def direction(name: str) -> bool | None:
    """Returns `Scoring.lower_is_better` for a name: None if lower sounds better, else False."""
    return None if LOWER_IS_BETTER.search(words(name)) and "↑" not in name else False


def _flagged(role: str, options: Options) -> tuple[str, ...]:
    given = getattr(options, f"{role}_column", None) or ()
    return (given,) if isinstance(given, str) else tuple(dict.fromkeys(given))


def _named(name: str, header: list[str]) -> list[int]:
    for spell in (tidy, lambda text: words(text) or text):
        if found := [i for i, text in enumerate(header) if spell(text) == spell(name)]:
            return found
    return []


def _usual(role: str, header: list[str]) -> list[int]:
    for pattern in HEADERS[role]:
        for remark in ("$", r"[(\[].*"):  # whole, then without a remark in brackets
            spelled = [words(re.sub(remark, "", text)) for text in header]
            if found := [i for i, text in enumerate(spelled) if re.fullmatch(pattern, text)]:
                return found
    return []


def rate_header(cells: list[str], options: Options) -> int:
    """How much a row looks like the header: by the roles that it names, then by its width."""
    cells = [tidy(cell) for place, cell in enumerate(cells[:200]) if cell.strip() or not place]
    if len(cells) < 2:
        return 0
    roles = {
        role
        for role in ("model", "score", "date", "released", "open")
        if _usual(role, cells) or any(_named(name, cells) for name in _flagged(role, options))
    }
    width = sum(not numbers.readings(cell) for cell in cells)
    if width == len(cells) and any(SCORE_LIKE.fullmatch(words(cell)) for cell in cells):
        roles.add("score")
    if words(cells[0]) == "method":
        roles.add("model")
    return 1000 * len(roles) + width if roles & {"model", "score"} else 0


@dataclass
class Columns:
    header: list[str]
    body: list[GridRow]
    roles: dict[str, list[int]]

    @property
    def free(self) -> list[str]:
        """The header, with a blank for each column that has a role."""
        taken = {place for places in self.roles.values() for place in places}
        return ["" if place in taken else text for place, text in enumerate(self.header)]

    def texts(self, place: int) -> list[str]:
        return [row.cells[place] if place < len(row.cells) else "" for row in self.body]

    def numeric(self, place: int) -> bool:
        texts = [text for text in self.texts(place)[:1000] if not MISSING.fullmatch(text)]
        return 2 * sum(map(numbers.is_figure, texts)) >= max(len(texts), 1)

    def ticked(self, place: int) -> bool:
        texts = {text for text in self.texts(place) if not MISSING.fullmatch(text)}
        return bool(texts) and None not in map(tick, texts - {self.header[place]})

    def claim(self, role: str, found: list[int], named: str = "") -> None:
        names = [self.header[place] for place in found]
        if len(found) == 1 or (found and role in SEVERAL):
            self.roles.setdefault(role, []).extend(found)
        elif found:
            fix = f"choose one with --{role}-column"
            if len(set(names)) == 1:
                fix = "rename all but one"
            elif role in ("margin", "stderr"):
                fix = "leave out all but one with --ignore-column"
            elif role == "score":
                fix += ". For a board of each, repeat that flag or give --all-scores"
            raise InputError(f"the {role} column could be any of {quote(*names)}; {fix}")
        else:
            cause = f"no column is called {quote(named)}" if named else f"found no {role} column"
            choices = quote(*filter(None, self.header))
            raise InputError(f"{cause}; choose from {choices} with --{role}-column")

    def last_score(self) -> int:
        """The last column that may hold a score. A row that ends sooner may be misaligned."""
        unused = [i for i, text in enumerate(self.free) if not NEVER_SCORE.fullmatch(words(text))]
        return max(self.roles["score"] + [place for place in unused if self.numeric(place)])

    def stderr_of(self, score: int) -> int | None:
        """Finds the column of a score's standard error, such as `acc_stderr` for `acc`."""
        own = re.compile(rf"(?i){re.escape(self.header[score])}[ _.(-]+{STDERR}\)?")
        return next((place for place, text in enumerate(self.free) if own.fullmatch(text)), None)


def find_columns(header: list[str], body: list[GridRow], options: Options) -> Columns:
    columns = Columns(header, body, {})
    roles = columns.roles
    for role in HEADERS:
        for name in _flagged(role, options):
            columns.claim(role, _named(name, columns.free), name)
    for role in HEADERS:
        if role in roles or (role == "score" and options.all_scores):
            continue
        found = _usual(role, columns.free)
        if role in ("margin", "stderr"):
            bounded = roles.keys() & set(INTERVAL)
            found = [] if bounded else [place for place in found if columns.numeric(place)]
        if role in ("low", "high") and "medium" in map(words, header):  # reasoning efforts
            found = []
        if role in ("task", "metric", "topic"):  # in a wide table, "Language" may head scores
            found = [place for place in found if not columns.numeric(place)]
        if role in ("variant", "question") and "score" not in roles:
            found = [place for place in found if not _fractional(columns.texts(place))]
        if found:
            columns.claim(role, found)
    if "score" not in roles:
        _find_scores(columns, options.all_scores)
    if "model" not in roles:
        _find_model(columns)
    return columns


def _find_model(columns: Columns) -> None:
    """Takes as the model an unnamed first column (from pandas or R), or the only text column."""
    roles = columns.roles
    places = [place for place, text in enumerate(columns.free) if text]
    places += [place for role in SEVERAL if role != "ignore" for place in roles.get(role, ())]
    found = [place for place in places if not columns.numeric(place)]
    first = columns.texts(0)
    if not columns.header[0] and len(set(first) - {""}) == len(first) and not columns.numeric(0):
        found = [0]
    # An "agent" or an "id" may be a model, but a "task" is not.
    columns.claim("model", [] if found == roles.get("task") else found)
    for role in roles.keys() & SEVERAL:
        roles[role] = [place for place in roles[role] if place not in roles["model"]]


def _fractional(texts: list[str]) -> bool:
    return any(value % 1 for text in texts[:1000] for value in numbers.readings(text).values())


def _find_scores(columns: Columns, every: bool) -> None:
    free = {place: words(text) for place, text in enumerate(columns.free) if text}
    found = [
        place
        for place, name in free.items()
        if columns.header[place] == "%"
        or (OUTCOME.fullmatch(name) and columns.ticked(place))
        or (not NEVER_SCORE.fullmatch(name) and (SCORE_LIKE.search(name) or columns.numeric(place)))
    ]
    ranks = [place for place in found if RANK.fullmatch(free[place])]
    if every:
        tasks = [i for i in found if i not in ranks and not SUMMARY.fullmatch(free[i])]
        for place in tasks:
            columns.claim("score", [place])
    if "score" in columns.roles:
        return
    if found == ranks:  # a rank is the score only where there is no other number
        found = [place for place in free if columns.numeric(place)] if ranks else []
    else:  # whole ranks just number the rows; a mean rank is a score
        found = [i for i in found if i not in ranks or _fractional(columns.texts(i))]
    columns.claim("score", found)
