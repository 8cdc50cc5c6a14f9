"""How long the closed models of each year waited for an open match."""

from collections import defaultdict
from collections.abc import Iterable
from math import inf
from statistics import median_low
from typing import NamedTuple

from tracker.analysis.views import EVERY_MODEL, Region, View
from tracker.match.rules import Lineup, Match, Pool


class Year(NamedTuple):
    year: int
    already: int  # matched on the day of their release
    later: int
    waiting: int
    median_days: int | None  # of those that were ahead at their release, matched since or not
    at_least: bool  # the median will grow while some still wait

    @property
    def models(self) -> int:
        return self.already + self.later + self.waiting


class Waits(NamedTuple):
    lineup: Lineup
    years: list[Year]  # the newest first
    undated: int  # how many closed models are left out for lack of a date
    waiting_in: dict[int, list[str]]  # regions where licences leave more waiting, by the total

    @property
    def models(self) -> int:
        return sum(year.models for year in self.years)

    @property
    def waiting(self) -> int:
        return sum(year.waiting for year in self.years)


def waits(lineup: Lineup, regions: Iterable[Region] = ()) -> Waits:
    pool, levels = Pool(lineup, EVERY_MODEL), [lineup.level(c.model.key) for c in lineup.closed]
    dated = [(level, wait) for level in levels if (wait := _wait(pool.match(level)))]
    by_year: dict[int, list[_Wait]] = defaultdict(list)
    for _, wait in dated:
        by_year[wait.year].append(wait)
    waiting_in = defaultdict(list)
    for region in regions:
        there = Pool(lineup, View(region=region))
        count = sum(not there.match(level).matches for level, _ in dated)
        if count > sum(not wait.is_over for _, wait in dated):
            waiting_in[count].append(region.code)
    years = [_year(year, by_year[year]) for year in sorted(by_year, reverse=True)]
    return Waits(lineup, years, len(levels) - len(dated), dict(waiting_in))


class _Wait(NamedTuple):
    year: int
    days: int
    is_over: bool


def _wait(found: Match) -> _Wait | None:
    released = found.level.own.rated.entrant.available
    if not released or released.no_later_than:
        return None
    if not found.matches:
        return _Wait(released.day.year, (found.level.lineup.day - released.day).days, False)
    days = found.days_to_match
    return None if days is None else _Wait(released.day.year, days, True)


def _year(year: int, found: list[_Wait]) -> Year:
    """Sums up one year. Unmatched models count too, or every recent year would look quick."""
    ahead = [wait for wait in found if wait.days or not wait.is_over]
    waiting = sum(not wait.is_over for wait in ahead)
    so_far = median_low(wait.days for wait in ahead) if ahead else None
    at_worst = median_low(wait.days if wait.is_over else inf for wait in ahead) if ahead else None
    return Year(
        year=year,
        already=len(found) - len(ahead),
        later=len(ahead) - waiting,
        waiting=waiting,
        median_days=so_far,
        at_least=so_far != at_worst,
    )
