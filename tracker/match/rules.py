"""A match: the open models that score at least as high as a given model, in one snapshot."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from itertools import islice, takewhile
from math import hypot
from typing import Any, Literal, NamedTuple

from tracker.analysis.field import Rated
from tracker.analysis.reading import interval_scale
from tracker.analysis.standings import Standings
from tracker.analysis.views import Role, View
from tracker.domain import Dated, Model, Side

BITS = (16, 8, 4)
MOST_NEWER = 8
PICKED_FOR = ("best", "cheapest", "smallest", "first", "nearest")
Bound = Literal["", "at least", "at most", "about"]


def weights_gigabytes(params_billions: float, bits: int) -> float:
    """Returns the memory for the weights alone. Running the model takes more."""
    return params_billions * bits / 8


@dataclass(frozen=True, eq=False)
class Contender:
    rated: Rated
    model: Model
    side: Side  # on the board's current day
    merit: float  # the score, negated if need be so that higher is better
    usd: float | None  # for a million tokens, or for a second of video

    @property
    def weights(self) -> Dated | None:
        return self.model.open_from or self.rated.entrant.available


class Barred(NamedTuple):
    contender: Contender
    role: Role  # why the view leaves it out


class Lineup:
    """One snapshot's models with their prices, and whatever is the same under every view."""

    def __init__(
        self, standings: Standings, usd: Mapping[str, float], known: Iterable[Model] = ()
    ) -> None:
        """`known` are the models of the board's modality, whether it rates them or not."""
        self.board, self.day = standings.board, standings.day
        self.current_day = today = standings.current_day
        self.contenders = {
            key: Contender(
                r, r.model, r.model.side_on(today), r.score * self.board.sign, usd.get(key)
            )
            for key, r in standings.best.items()
        }
        everyone = self.contenders.values()
        self.open = [c for c in everyone if c.side is Side.OPEN]
        self.closed = [c for c in everyone if c.side is Side.CLOSED]
        # Those of unknown openness, and those whose weights came after the board's current day.
        self.unsettled = [
            c for c in everyone if c.side is Side.UNKNOWN or c.side is not c.model.side
        ]
        unrated = (m for m in known if m.side is Side.OPEN and m.key not in self.contenders)
        self.unrated = sorted(unrated, key=_released, reverse=True)
        self._roles = cache(lambda view: [view.role(c.model, today) for c in self.open])

    def roles(self, view: View) -> dict[Contender, Role]:
        """Returns each open model's role. Cached by limit, as a site asks about dozens of views."""
        return dict(zip(self.open, map(max, *map(self._roles, view.limits)), strict=True))

    @cached_property
    def excluded(self) -> set[str]:
        """The territories that the licence of any open model here excludes."""
        licences = (m.licence for m in (*(c.model for c in self.open), *self.unrated) if m.licence)
        return {code for licence in licences for code in licence.excludes or ()}

    def level(self, key: str) -> "Level":
        own, scale = self.contenders[key], interval_scale(self.board.interval_level)
        width = own.rated.width
        tied = [
            c
            for c in self.open[_reaching(self.open, own.merit) :]
            if scale and width is not None and (other := c.rated.width) is not None
            if own.merit - c.merit <= scale * hypot(width, other)
        ]
        replaces = [c for c in self.closed if c.merit <= own.merit] if own.side is Side.OPEN else []
        unsettled = [c for c in self.unsettled if c.merit >= own.merit and c is not own]
        return Level(self, own, tied, replaces, unsettled)


@dataclass(frozen=True)
class Level:
    """The model to be matched, and where it stands in a lineup before any view is applied."""

    lineup: Lineup
    own: Contender
    tied: list[Contender]  # open models that score lower, within the intervals
    replaces: list[Contender]  # if it is open, the closed models that it matches
    unsettled: list[Contender]  # those that would match, if they were open

    def price_ratio(self, contender: Contender) -> float | None:
        return contender.usd / self.own.usd if contender.usd and self.own.usd else None

    def shortfall(self, contender: Contender) -> float:
        return self.own.merit - contender.merit


class Match(NamedTuple):
    level: Level
    pool: "Pool"
    matches: list[Contender]  # the best first, as in each of these lists
    close: list[Contender]
    left_out: list[Barred]
    nearest: Contender | None  # the best open model, if there is no match
    first: Contender | None
    cheapest: Contender | None
    smallest: Contender | None
    unpriced: int  # how many matches have no known price
    unsized: int  # how many have no known size

    @property
    def best(self) -> Contender | None:
        return self.matches[0] if self.matches else None

    @property
    def days_to_match(self) -> int | None:
        released, weights = (
            self.level.own.rated.entrant.available,
            self.first and self.first.weights,
        )
        return max(0, (weights.day - released.day).days) if released and weights else None

    @property
    def days_bound(self) -> Bound:
        board = self.level.lineup.board
        # Even when partial, a headline board includes every first match.
        return wait_bound(self.level.own, self.first, board.partial and not board.headline)

    @property
    def picks(self) -> dict[Contender, list[str]]:
        """The models to show, the best first, each with its reasons, such as "cheapest"."""
        found: dict[Contender, list[str]] = {}
        for title in PICKED_FOR:
            if contender := getattr(self, title):
                found.setdefault(contender, []).append(title)
        return found


class _Least(NamedTuple):
    contender: Contender | None
    unknown: int


class Pool:
    """A lineup's open models under one view.

    They are ranked by score, so a model's matches are always the top n. The first, cheapest and
    smallest match can therefore be read from running minimums.
    """

    def __init__(self, lineup: Lineup, view: View) -> None:
        self.lineup, self.view = lineup, view
        self.roles = lineup.roles(view)
        self.counted = [c for c, role in self.roles.items() if role is Role.OPEN]
        self.barred = [Barred(c, role) for c, role in self.roles.items() if role is not Role.OPEN]

    @cached_property
    def newer(self) -> list[Model]:
        """The view's newest unrated open models that were released after its best rated one."""
        best = next((c.rated.entrant.available for c in self.counted), None)
        since = best.day if best else date.min
        later = takewhile(lambda model: _released(model) > since, self.lineup.unrated)
        allowed = (model for model in later if self.view.role(model, date.max) is Role.OPEN)
        return list(islice(allowed, MOST_NEWER))

    @cached_property
    def _firsts(self) -> list[_Least]:
        return self._running_least(lambda c: c.weights and c.weights.day)

    @cached_property
    def _cheapest(self) -> list[_Least]:
        return self._running_least(lambda c: c.usd)

    @cached_property
    def _smallest(self) -> list[_Least]:
        return self._running_least(lambda c: c.model.params_billions)

    def _running_least(self, measure: Callable[[Contender], Any]) -> list[_Least]:
        """Item n has the least `measure` among the top n models. A tie goes to the higher score."""
        so_far, least = _Least(None, 0), None
        found = [so_far]
        for contender in self.counted:
            if (value := measure(contender)) is None:
                so_far = _Least(so_far.contender, so_far.unknown + 1)
            elif least is None or value < least:
                so_far, least = _Least(contender, so_far.unknown), value
            found.append(so_far)
        return found

    def match(self, level: Level) -> Match:
        count = _reaching(self.counted, level.own.merit)
        cheapest, smallest = self._cheapest[count], self._smallest[count]
        return Match(
            level=level,
            pool=self,
            matches=self.counted[:count],
            close=[c for c in level.tied if self.roles[c] is Role.OPEN],
            left_out=self.barred[: _reaching(self.lineup.open, level.own.merit) - count],
            nearest=None if count else next(iter(self.counted), None),
            first=self._firsts[count].contender,
            cheapest=cheapest.contender,
            smallest=smallest.contender,
            unpriced=cheapest.unknown,
            unsized=smallest.unknown,
        )


def wait_bound(own: Contender, first: Contender | None, is_selection: bool) -> Bound:
    """Returns the qualifier for the days until a match, such as "at most"; empty if exact."""
    released, weights = own.rated.entrant.available, first and first.weights
    if not (released and weights):
        return ""
    may_be_shorter = weights.no_later_than or is_selection
    if released.month_only or weights.month_only or (may_be_shorter and released.no_later_than):
        return "about"
    return "at most" if may_be_shorter else "at least" if released.no_later_than else ""


def _reaching(ranked: list[Contender], merit: float) -> int:
    """Counts the contenders that score at least `merit`."""
    return bisect_right(ranked, -merit, key=lambda contender: -contender.merit)


def _released(model: Model) -> date:
    """Returns the release day, or date.min for a mere first sighting, which may be years late."""
    return model.released.day if model.released and not model.released.no_later_than else date.min
