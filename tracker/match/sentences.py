"""The words for a match and for a head to head, on a page and on a terminal alike."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from tracker.analysis.reading import DAYS_PER_MONTH
from tracker.analysis.views import Role, View
from tracker.domain import FACTS, Board, BoardKind, Dated, Model, Side, Tier
from tracker.figures import roles
from tracker.figures.models import Evidence
from tracker.match.duels import LITTLE_EVIDENCE, Duel, Tally
from tracker.match.matcher import HeadToHead
from tracker.match.rules import BITS, Barred, Contender, Level, Lineup, Match, weights_gigabytes
from tracker.match.waits import Waits, Year
from tracker.modalities import MODALITIES
from tracker.report import wording
from tracker.text import day, joined

PRICE_UNITS = {"llm": "per million tokens", "video": "per second"}
KINDS = {
    BoardKind.OVERALL: "Overall boards",
    BoardKind.BENCHMARK: "Benchmarks",
    BoardKind.CATEGORY: "Arena’s categories",
    BoardKind.RECOUNT: "The same votes, counted another way",
}
PLURALS = {
    BoardKind.BENCHMARK: "benchmarks",
    BoardKind.CATEGORY: "Arena categories",
    BoardKind.OVERALL: "overall boards",
}
SIDES = {
    Side.OPEN: "Open weights",
    Side.CLOSED: "Closed",
    Side.UNKNOWN: "Openness unknown",
    Side.UNAVAILABLE: "Not generally available",
}
USES = {
    "permissive": "Permissive licence",
    "commercial": "Commercial use, with conditions",
    "non-commercial": "No commercial use",
    "unknown": "Terms unknown",
}
MOST_NAMED = 6
MOST_REPLACED = 8
FEW = 5
SELECTION = "Counts, ranks and the cheapest are only among the models and boards held here."


class Mention(NamedTuple):
    """A note that names models, so that a page can link them."""

    label: str
    named: list[tuple[Model, str]]  # each with an aside
    more: int

    def __str__(self) -> str:
        names = [f"{model.name} ({aside})" for model, aside in self.named]
        return f"{self.label}: {joined(names + ([f'{self.more} more'] if self.more else []))}."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def share(ratio: float | None) -> str:
    """Words a ratio to the price of the reader's model, such as "40% as much"."""
    if ratio is None:
        return ""
    if ratio < 1 / 5:
        return f"1/{1 / ratio:.0f} as much"
    if ratio < 0.995:
        return f"{ratio:.0%} as much"
    return "the same" if ratio < 1.005 else f"{ratio:.3g} times as much"


def memory(model: Model) -> str:
    """Words the gigabytes that the weights take at 16, 8 and 4 bits."""
    if not model.params_billions:
        return ""
    return " / ".join(_gigabytes(model.params_billions, bits) for bits in BITS) + " GB"


def least_memory(model: Model) -> str:
    return f"{_gigabytes(model.params_billions or 0, min(BITS))} GB"


def _gigabytes(params_billions: float, bits: int) -> str:
    amount = weights_gigabytes(params_billions, bits)
    return f"{amount:,.0f}" if amount >= 10 else f"{amount:.2g}"


def allowances(model: Model) -> list[str]:
    """Returns the keys of USES that describe an open model's licence, the most permissive first."""
    roles = {tier: View(tier).role(model, date.max) for tier in (Tier.PERMISSIVE, Tier.COMMERCIAL)}
    is_barred = roles[Tier.COMMERCIAL] is Role.BARRED_LICENCE
    allowed: list[str] = [tier for tier, role in roles.items() if role is Role.OPEN]
    return allowed or ["non-commercial" if is_barred else "unknown"]


def use(model: Model) -> str:
    return USES[allowances(model)[0]]


def terms(model: Model) -> str:
    is_known = model.licence and model.licence.kind == "known"
    return f"{use(model)}. {wording.conditions(model.licence)}" if is_known else f"{use(model)}."


def restriction(model: Model) -> str:
    """Warns of a non-commercial licence or excluded territories, for a reader with no view set."""
    if not model.licence:
        return ""
    excluded = wording.territories(model.licence.excludes or ())
    parts = [use(model) if "non-commercial" in allowances(model) else ""]
    parts += [f"Not licensed in {excluded}" if model.licence.excludes else ""]
    return ". ".join(filter(None, parts))


def cited(origin: str, address: str, is_curated: bool) -> str:
    return (
        "its name"
        if origin == "name"
        else wording.evidence(Evidence(origin, address, is_curated, ""))
    )


def plain_facts(model: Model) -> dict[str, str]:
    """The words for each known fact that the page gives a plain row, by the fact's name."""
    values = {name: getattr(model, name) for name, fact in FACTS.items() if fact.plain_row}
    return {
        name: f"{_value(value)} {FACTS[name].unit}".strip()
        for name, value in values.items()
        if value not in (None, "")
    }


def _value(value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, int | float):
        return f"{value:,.12g}"
    return day(value) if isinstance(value, Dated) else str(value)


def short_url(url: str) -> str:
    return url.removeprefix("https://").rstrip("/")


def kind_of(model: Model) -> str:
    """Describes a model's openness and modality, such as "Closed language model"."""
    title = MODALITIES.get(model.modality or "", {}).get("title", "models")
    noun = title.lower().removesuffix("s")
    if model.side in (Side.OPEN, Side.CLOSED):
        return f"{model.side.capitalize()} {noun}"
    return f"{noun.capitalize()}, {SIDES[model.side].lower()}"


def waited(found: Waits) -> str:
    board, lead = found.lineup.board, ""
    if year := next((y for y in found.years if y.median_days and not y.at_least), None):
        lead = (
            f"The closed models of {year.year} that were ahead at their release waited a median of "
            f"{wait(year)} for an open match. "
        )
    return (
        f"{lead}Of {counted(found.models, 'closed model')} on {board.title}, "
        f"{found.models - found.waiting} were matched by {day(found.lineup.day)}, "
        f"and {found.waiting} were not."
    )


def wait(year: Year) -> str:
    if year.median_days is None:
        return "none was ahead"
    return wording.months(year.median_days / DAYS_PER_MONTH, year.at_least)


def sentence(found: Match, limits: str | None = None) -> str:
    """States a match in one sentence. `limits`, if given, replaces the view's description."""
    limits = wording.limits(found.pool.view) if limits is None else limits
    level, board = found.level, found.level.lineup.board
    name, where = level.own.model.name, _where(level.lineup)
    if level.own.side is Side.OPEN:
        others = len(found.matches) - (level.own in found.matches)
        rivals = counted(others, "other open model") if others else "no other open model"
        verb = "match" if others > 1 else "matches"
        return (
            f"{name} is open, and matches {_replaced(level)} {where}; {rivals}{limits} {verb} it."
        )
    if found.best:
        who = f"{len(found.matches)} open models{limits} match"
        if len(found.matches) == 1:
            who = f"One open model{limits}, {found.best.model.name}, matches"
        ending = ", and ".join(filter(None, [_wait(found), _saving(found)]))
        return f"{who} {name} {where}{f'; {ending}' if ending else ''}."
    none = f"No open model{limits} matches {name} {where}"
    if not found.nearest:
        return f"{none}."
    short = wording.points(board, level.shortfall(found.nearest))
    tie = ", which is within the margin of error" if found.nearest in found.close else ""
    return f"{none}; the nearest, {found.nearest.model.name}, is {short} short{tie}."


@lru_cache(maxsize=1)  # a page asks once for each view
def _where(lineup: Lineup) -> str:
    among = ", among the starter figures" if lineup.board.partial else ""
    return f"on {lineup.board.title}, as of {day(lineup.day)}{among}"


def _replaced(level: Level) -> str:
    if not level.replaces:
        return "no closed model"
    best, *others = level.replaces
    if not others:
        return f"one closed model, {best.model.name},"
    return f"{len(level.replaces)} closed models, up to {best.model.name},"


def _wait(found: Match) -> str:
    days, bound = found.days_to_match, found.days_bound
    if not found.first or days is None or (not days and bound in ("at least", "about")):
        return ""
    who = "it" if len(found.matches) == 1 else found.first.model.name
    if not days:
        return f"{who} did so from the start"
    wait = f"{bound} {counted(days, 'day')}".strip()
    return f"that took {wait}" if len(found.matches) == 1 else f"{who} was first, after {wait}"


def _saving(found: Match) -> str:
    if not (found.cheapest and (ratio := found.level.price_ratio(found.cheapest))):
        return ""
    unit = "per second" if found.level.lineup.board.modality == "video" else "per token"
    who = "the cheapest with a price here" if found.level.lineup.board.partial else "the cheapest"
    return f"{who if found.matches[1:] else 'it'} costs {share(ratio)} {unit}"


def scored(label: str, models: Sequence[Contender], most: int) -> Mention:
    named = [(c.model, wording.score(c.rated.score)) for c in models[:most]]
    return Mention(label, named, len(models) - len(named))


def close(level: Level, tied: Sequence[Contender], most: int | None = None) -> Mention:
    named = [(c.model, f"{wording.number(level.shortfall(c))} short") for c in tied[:most]]
    return Mention(
        "Close, but no match (within the margin of error)", named, len(tied) - len(named)
    )


def left_out(barred: Sequence[Barred]) -> Mention:
    named = [(c.model, wording.reason(c.model, role)) for c, role in barred]
    return Mention("Would match, but left out", named, 0)


def newer(models: Sequence[Model]) -> Mention:
    named = [(model, day(model.released)) for model in models]
    return Mention("The newest open models that this board has not rated", named, 0)


def unsettled(level: Level) -> Mention:
    def why(model: Model) -> str:
        if model.side is Side.UNKNOWN:
            return "not known to be open"
        return f"its weights came later, {day(model.open_from)}"

    named = [(c.model, why(c.model)) for c in level.unsettled[:MOST_NAMED]]
    return Mention("As high, but not counted as open", named, len(level.unsettled) - len(named))


def unknown(unpriced: int, unsized: int, board: Board) -> str:
    """Says how many matches lack a price or a size, and so cannot be the cheapest or smallest."""
    counts = {"price": unpriced if board.modality in PRICE_UNITS else 0, "size": unsized}
    return " ".join(
        f"{'One match has' if count == 1 else f'{count} matches have'} no known {fact}."
        for fact, count in counts.items()
        if count
    )


def caveats(level: Level) -> list[str]:
    """Returns the notes on the model's own score, which apply under every view."""
    lineup, own = level.lineup, level.own
    board, votes, notes = lineup.board, own.rated.votes, [level.lineup.board.caveat]
    if (entry := wording.entry(own.rated)) != own.model.name:
        notes.append(f"The score of {own.model.name} is that of its best entry, {entry}.")
    if board.partial:
        notes.append(SELECTION)
    if lineup.day < lineup.current_day:
        notes.append(
            f"The board last rated it on {day(lineup.day)}, so later models are not compared."
        )
    if votes is not None and votes < board.provisional_votes:
        notes.append(f"Provisional: {own.model.name} has under {board.provisional_votes:,} votes.")
    if own.side is Side.CLOSED and own.model.side is Side.OPEN:
        notes.append(f"Its own weights came after this board’s day: {day(own.model.open_from)}.")
    return [note for note in notes if note]


def price_note(modality: str, sellers: Iterable[str]) -> str:
    if not (named := joined(dict.fromkeys(sellers))):
        return ""
    if modality == "video":
        return f"Prices are from {named}. They vary by host and resolution."
    return (
        f"Prices are from {named}, at three parts input to one of output. A price per token is "
        "not a cost per task, and an open model’s price varies by host."
    )


MEMORY_NOTE = "Memory is a floor: it is for the weights alone, at 16, 8 and 4 bits."


def short_title(board: Board) -> str:
    """Returns a board's title without "Arena", or just the topic for a text category."""
    return board.topic if board.parent == roles.CATEGORIES else board.title.removeprefix("Arena ")


def loss(duel: Duel) -> str:
    scores = f"{wording.score(duel.one.score)} against {wording.score(duel.other.score)}"
    return f"{duel.standings.board.title} ({scores}{', a tie' if duel.is_tie else ''})"


def brief(tallies: dict[BoardKind, Tally]) -> str:
    """Sums up the head to head in a few words, so that a pick is not judged on one score."""
    for of_kind, (shared, losses) in tallies.items():
        if shared >= LITTLE_EVIDENCE:
            return f"Loses on {len(losses) or 'none'} of {shared} {PLURALS[of_kind]}"
    return "Little other evidence"


def records(tallies: dict[BoardKind, Tally]) -> dict[str, str]:
    titles = KINDS | {BoardKind.OVERALL: "Other boards"}
    return {titles[k]: text for k, found in tallies.items() if (text := _record(k, found))}


def _record(of_kind: BoardKind, found: Tally) -> str:
    """Words one model's results against another on one kind of board. Empty if there are none."""
    shared, losses = found
    is_thin = of_kind is BoardKind.BENCHMARK and shared < LITTLE_EVIDENCE
    if not shared:
        return "None here rated both, so there is little evidence." if is_thin else ""
    text = f"At least as high on {shared - len(losses)} of {shared}"
    text += ", which is little evidence." if is_thin else "."
    if of_kind is BoardKind.CATEGORY:
        names = [f"“{short_title(duel.standings.board)}”" for duel in losses]
        if names[MOST_NAMED:]:
            return f"{text} Loses most on {joined(names[:3])}."
    else:
        names = list(map(loss, losses))
    return f"{text} Loses on {joined(names)}." if names else text


def verdict(found: HeadToHead) -> str:
    parts = [
        f"{shared - len(losses)} of {shared} {PLURALS[of_kind]}"
        for of_kind, (shared, losses) in found.tallies.items()
        if shared
    ]
    if not parts:
        return f"No board has rated both {found.one.name} and {found.other.name}."
    is_thin = found.tallies[BoardKind.BENCHMARK].shared < LITTLE_EVIDENCE
    thin = f" With under {LITTLE_EVIDENCE} shared benchmarks, that is little evidence."
    return (
        f"{found.one.name} does at least as well as {found.other.name} on {joined(parts)}."
        f"{thin if is_thin else ''}"
    )
