"""What each model's page shows: its facts, its scores, and its match under every offered view."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from tracker.analysis.views import View
from tracker.catalog.catalog import Catalog
from tracker.domain import FACTS, BoardKind, Model
from tracker.figures.choices import Choices
from tracker.figures.models import CitedModel, Evidence
from tracker.match.addresses import Addresses, addresses
from tracker.match.duels import Score, Scorecards, Tally, tallies
from tracker.match.matcher import Matcher, Quote
from tracker.match.rules import Contender, Level, Lineup, Match, Pool
from tracker.match.waits import Waits, waits
from tracker.modalities import MODALITIES

SHOWN = [kind for kind in BoardKind if kind is not BoardKind.RECOUNT]


class Alike(NamedTuple):
    """A group of views under which the same open models count, and the pool that they share."""

    views: int  # a bit for each of Profiles.views
    pool: Pool


class Pools(NamedTuple):
    alike: list[Alike]
    counted_under: dict[Contender, int]


@dataclass(frozen=True)
class Profile:
    """The data for one model's page. Matches are computed on demand, to save memory."""

    model: Model
    evidence: dict[str, Evidence]
    names: list[str]
    modality: str
    quote: Quote | None
    level: Level | None  # None if no board has rated it
    pools_of: Callable[[Lineup], Pools]
    cards: dict[BoardKind, Scorecards]

    @property
    def remarks(self) -> list[str]:
        """What the curated catalog notes about the facts."""
        cited = (self.evidence.get(fact) for fact in ("name", *FACTS) if fact != "country")
        return list(dict.fromkeys(e.note for e in cited if e and e.is_curated and e.note))

    def matches(self) -> list[tuple[int, Match]]:
        """Returns the match for each group of alike views, after that group's bit mask."""
        level = self.level
        alike = self.pools_of(level.lineup).alike if level else []
        return [(views, pool.match(level)) for views, pool in alike if level]

    def counted_under(self, contender: Contender) -> int:
        """Returns the bit mask of the views under which an open model counts."""
        assert self.level
        return self.pools_of(self.level.lineup).counted_under[contender]

    def tallies(self, pick: Contender) -> dict[BoardKind, Tally]:
        assert self.level
        return tallies(self.cards, pick.model.key, self.model.key, self.level.lineup.board)

    def scores(self) -> dict[BoardKind, list[Score]]:
        found = {kind: cards.scores(self.model.key) for kind, cards in self.cards.items()}
        return {kind: scores for kind, scores in found.items() if scores}


@dataclass(frozen=True)
class Profiles:
    views: list[View]  # the first has no limits
    models: list[Profile]
    quotes: dict[Lineup, dict[str, Quote]]
    addresses: Addresses
    waits: list[Waits]


def profiles(
    cited: Sequence[CitedModel],
    matcher: Matcher,
    known: Sequence[Catalog],
    choices: Choices,
    published: Sequence[tuple[str, str, str]],
) -> Profiles:
    """Profiles each model. `known` has the main catalog first; `published` has stored page ids."""
    views = list(choices.standings)
    pools_of = cache(partial(_pools, views))
    found = []
    for model, evidence in cited:
        catalog = next(catalog for catalog in known if catalog.knows(model.key))
        level = matcher.level(model)
        modality = level.lineup.board.modality if level else model.modality or ""
        profile = Profile(
            model=model,
            evidence=evidence,
            names=list(dict.fromkeys([model.name, *catalog.names(model.key)])),
            modality=modality,
            quote=matcher.quotes_in(catalog, modality).get(model.key),
            level=level,
            pools_of=pools_of,
            cards={kind: matcher.scorecards(modality, kind) for kind in SHOWN},
        )
        found.append(profile)
    names = {profile.model.key: profile.names for profile in found}
    usual = [modality["board"] for modality in MODALITIES.values()]
    # A partial board holds only some models, so its share of waiting ones would mislead.
    whole = [b for b in matcher.boards if b.headline and b.name in usual and not b.partial]
    return Profiles(
        views=views,
        models=found,
        quotes={p.level.lineup: matcher.quotes(p.level.lineup.board) for p in found if p.level},
        addresses=addresses(names, published, known[0].key, known[0].curated.withheld),
        waits=[
            waits(matcher.lineup(matcher.standings(board)[0]), choices.named) for board in whole
        ],
    )


def _counted_under(pools: list[Alike]) -> dict[Contender, int]:
    found: dict[Contender, int] = defaultdict(int)
    for views, pool in pools:
        for contender in pool.counted:
            found[contender] |= views
    return found


def _pools(views: list[View], lineup: Lineup) -> Pools:
    by_limits: dict[object, Pool] = {}
    by_roles: dict[object, Pool] = {}
    bits: dict[Pool, int] = defaultdict(int)
    for number, view in enumerate(views):
        barring = view.region and frozenset(lineup.excluded.intersection(view.region.reach))
        limits = (view.tier, barring, view.max_params_billions)
        if limits not in by_limits:
            pool = Pool(lineup, view)
            roles = (tuple(pool.roles.values()), tuple(model.key for model in pool.newer))
            by_limits[limits] = by_roles.setdefault(roles, pool)
        bits[by_limits[limits]] |= 1 << number
    alike = [Alike(views, pool) for pool, views in bits.items()]
    return Pools(alike, _counted_under(alike))
