"""Renders each model's page.

A page holds each part of its answer once, marked with a bit mask of the views under which it is
true. static/answers.js only shows the parts for the reader's view; it computes nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial, reduce
from operator import attrgetter, or_
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeVar

from jinja2.runtime import Macro
from markupsafe import Markup

from tracker.analysis.views import View
from tracker.domain import Tier
from tracker.figures.site import SiteFigures
from tracker.match import sentences
from tracker.match.duels import Score
from tracker.match.profiles import Profile, Profiles
from tracker.match.rules import PICKED_FOR, Barred, Contender, Level, Match, Pool
from tracker.report import wording
from tracker.report.picker import SIZES
from tracker.report.site import Site, under

T = TypeVar("T", bound=Hashable)
MatchesByView = Sequence[tuple[int, Match]]  # (bit mask of views, the match under them)
Titles = tuple[tuple[str, int], ...]  # what a model is picked for, and under which views
LIMITS = "\0"  # a placeholder in a sentence, for the description of the reader's view
MOST_LEFT_OUT = 3
MOST_LISTED = 60  # an old model's hundreds of matches help nobody
_territories = cache(wording.territories)


class Pick(NamedTuple):
    contender: Contender
    views: int
    titles: Titles
    records: dict[str, str]
    brief: str


@cache
def _picked_for(titles: Titles) -> Markup:
    words = {"nearest": "nearest, but no match"}
    return Markup("".join(f"<span{under(views)}>{words.get(t, t)}</span>" for t, views in titles))


def _each(part: Callable[[T], Markup], items: Iterable[T], between: str = "") -> Markup:
    return Markup(between.join(map(part, items)))


def _values(by_view: MatchesByView, part: Callable[[Match], T]) -> dict[T, int]:
    """Maps each distinct value of `part(match)` to the bit mask of the views that give it."""
    found: dict[T, int] = defaultdict(int)
    for views, match in by_view:
        found[part(match)] |= views
    return found


class ModelPages:
    """Writes the model pages. There are about a thousand, so shared fragments are cached."""

    def __init__(self, site: Site, profiles: Profiles, figures: SiteFigures) -> None:
        self._site, self._profiles, self._notices = site, profiles, figures.notices
        module = site.jinja.get_template("model-parts.html").make_module({"root": "../"})
        macros = {name: m for name, m in vars(module).items() if isinstance(m, Macro)}
        self._part = SimpleNamespace(**{name: cache(macro) for name, macro in macros.items()})
        self._ui = site.jinja.get_template("macros.html").make_module({"root": "../"})
        self._mention: Callable[..., Any] = macros["mention"]
        self._left_out = cache(self._word_left_out)
        self._newer = cache(self._word_newer)
        self._conflicts = defaultdict(list)
        for item in figures.review:
            if item.kind == "conflict":
                self._conflicts[item.name].append(item.detail)
        single = {wording.TIERS[tier]: View(tier) for tier in Tier}
        single |= {f"In {wording.region(r.code)}": View(region=r) for r in figures.choices.named}
        for title, size in SIZES.items():
            single[f"{title}, up to {wording.billions(size)}"] = View(max_params_billions=size)
        bits = {view: 1 << number for number, view in enumerate(profiles.views)}
        self._by_region = {
            bit: {r.code: bits[replace(view, region=r)] for r in figures.choices.named}
            for view, bit in bits.items()
            if not view.region
        }
        self._single = {t: bits[view] for t, view in single.items()}

    def write(self, profile: Profile) -> None:
        listed, level = profile.quote and profile.quote.listed, profile.level
        self._site.page(
            f"models/{self._profiles.addresses.ids[profile.model.key]}.html",
            "model.html",
            profile=profile,
            ui=self._ui,
            part=self._part,
            each=_each,
            picked_for=_picked_for,
            cited=partial(self._cited, profile),
            scores=profile.scores(),
            score_rows=self._score_rows,
            conflicts=self._conflicts[profile.model.name],
            held=self._notices.about_models([profile.model], level.lineup.board if level else None),
            price_notices=self._notices.about_prices([listed] if listed else []),
            **(self._answer(profile, level) if level else {}),
        )

    def _answer(self, profile: Profile, level: Level) -> dict[str, Any]:
        by_view, board, notices = profile.matches(), level.lineup.board, self._notices
        titles = _titles(by_view)
        own_titles = titles.pop(level.own, ())
        picks = [_pick(profile, c, titles[c]) for c in sorted(titles, key=lambda c: -c.merit)]
        quotes = self._profiles.quotes[level.lineup]
        quoted = [quotes[c.model.key] for c in (level.own, *titles) if c.model.key in quotes]
        said = notices.about_boards([board])
        said += notices.about_models((contender.model for contender in titles), board)
        said += notices.about_prices([quote.listed for quote in quoted if quote.listed])
        said_as = _values(by_view, lambda match: sentences.sentence(match, LIMITS))
        left_out = _values(by_view, lambda match: tuple(match.left_out[:MOST_LEFT_OUT]))
        more = _values(by_view, lambda match: len(match.left_out) - MOST_LEFT_OUT)
        unknown = _values(by_view, lambda match: (match.unpriced, match.unsized))
        return {
            "sentence": next(iter(said_as)).replace(LIMITS, ""),
            "sentences": [(views, *text.split(LIMITS, 1)) for text, views in said_as.items()],
            "nowhere": self._nowhere(by_view),
            "own_titles": own_titles,
            "picks": picks,
            "rivals": reduce(or_, (pick.views for pick in picks), 0),
            "left_out": [(views, self._left_out(some)) for some, views in left_out.items() if some],
            "more_left_out": {count: views for count, views in more.items() if count > 0},
            "mentions": self._mentions(level, by_view),
            "unknown": [
                (views, text)
                for counts, views in unknown.items()
                if (text := sentences.unknown(*counts, board))
            ],
            "price_note": sentences.price_note(board.modality, (quote.seller for quote in quoted)),
            "warnings": " ".join(map(str, dict.fromkeys(said))),
            "matched": sum(views for views, match in by_view if match.matches),
            "every_match": self._every_match(profile, by_view),
            "by_limit": self._by_limit(by_view),
        }

    def _nowhere(self, by_view: MatchesByView) -> dict[str, int]:
        """Names the territories where no match is licensed, for each view without a region."""
        matched = sum(views for views, match in by_view if match.matches)
        found: dict[str, int] = defaultdict(int)
        for bit, by_region in self._by_region.items():
            codes = tuple(code for code, there in by_region.items() if not matched & there)
            if matched & bit and codes:
                found[_territories(codes)] |= bit
        return found

    def _mentions(self, level: Level, by_view: MatchesByView) -> list[tuple[int, Markup]]:
        # Near misses matter to a reader who has few matches to choose from.
        close = _values(by_view, lambda m: () if m.matches[sentences.FEW :] else tuple(m.close))
        found = [
            (views, self._mention(sentences.close(level, tied, sentences.MOST_NAMED)))
            for tied, views in close.items()
            if tied
        ]
        if level.unsettled:
            found.append((sum(close.values()), self._mention(sentences.unsettled(level))))
        newer = _values(by_view, lambda match: self._newer(match.pool))
        return found + [(views, html) for html, views in newer.items() if html]

    def _word_newer(self, pool: Pool) -> Any:
        return self._mention(sentences.newer(pool.newer)) if pool.newer else Markup()

    def _word_left_out(self, barred: tuple[Barred, ...]) -> Any:
        return self._mention(sentences.left_out(barred))

    def _every_match(self, profile: Profile, by_view: MatchesByView) -> Markup:
        _, widest = by_view[0]
        listed = widest.matches if len(widest.matches) <= MOST_LISTED else []
        return _each(lambda one: self._part.scored(one, profile.counted_under(one)), listed)

    def _by_limit(self, by_view: MatchesByView) -> Markup:
        rows = (
            self._part.limit(title, len(match.matches), match.best, match.nearest)
            for title, bit in self._single.items()
            for views, match in by_view
            if views & bit
        )
        return Markup("".join(rows))

    def _cited(self, profile: Profile, fact: str) -> Any:
        found = profile.evidence.get(fact)
        if found is None:
            return Markup("<td></td>")
        return self._part.evidence(found.origin, found.address, found.is_curated)

    def _score_rows(self, scores: list[Score]) -> Markup:
        before, after = self._part.before_score, self._part.after_rank
        rows = (
            f"{before(table)}{wording.score(rated.score)}<td>{rank}{after(table)}"
            for table, rated, rank in scores
        )
        return Markup("\n".join(rows))


def _pick(profile: Profile, contender: Contender, titles: Titles) -> Pick:
    tallies, views = profile.tallies(contender), reduce(or_, dict(titles).values())
    return Pick(contender, views, titles, sentences.records(tallies), sentences.brief(tallies))


def _titles(by_view: MatchesByView) -> dict[Contender, Titles]:
    found: dict[Contender, Titles] = defaultdict(tuple)
    for title in PICKED_FOR:
        for contender, views in _values(by_view, attrgetter(title)).items():
            if contender:
                found[contender] += ((title, views),)
    return found
