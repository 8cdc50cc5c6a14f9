"""One reading: the gap and the lag of one snapshot on one day."""

from datetime import date
from functools import cache
from math import hypot
from statistics import NormalDist
from typing import NamedTuple

from tracker.analysis.field import Field, Ranking, Rated
from tracker.analysis.views import BARRED, LACKING, Role, View
from tracker.domain import ELO, LISTING, SCORE, VOTES, Board, Entry

DAYS_PER_MONTH = 30.4375
Z_90 = NormalDist().inv_cdf(0.95)


def win_chance(gap_points: float) -> float:
    return float(1 / (1 + 10 ** min(300, -gap_points / 400)))


class LeftOut(NamedTuple):
    rated: Rated
    role: Role  # why


class Reading(NamedTuple):
    board: Board
    view: View
    day: date
    snapshot_day: date
    closed: Rated
    open: Rated
    gap_points: float
    margin: float | None  # half the gap's 90% interval
    lag_since: Rated | None
    lag_is_lower_bound: bool
    # When the first closed model came that is significantly higher, and not significantly lower.
    range_since: tuple[date, date] | None
    provisional: bool | None
    settled_gap_points: float | None  # without entries that have few votes
    would_lead: tuple[LeftOut, ...]  # but for a fact that they lack
    barred: tuple[LeftOut, ...]  # better open models that the view rules out
    has_one_closed: bool  # so that the lag is no more than its age
    conflicts: tuple[str, ...]
    undated: tuple[str, ...] = ()  # left out, though they outscore the best open model
    absent: tuple[str, ...] = ()  # leaders of the snapshot before that this one does not have

    @property
    def gap_low(self) -> float | None:
        return None if self.margin is None else self.gap_points - self.margin

    @property
    def gap_high(self) -> float | None:
        return None if self.margin is None else self.gap_points + self.margin

    @property
    def is_tie(self) -> bool:
        return abs(self.gap_points) <= (self.margin or 0)

    @property
    def win_chance(self) -> float | None:
        return win_chance(self.gap_points) if self.board.unit == ELO else None

    @property
    def lag_days(self) -> int:
        since = self.lag_since and self.lag_since.entrant.available
        return (self.day - since.day).days if since else 0

    @property
    def lag_months(self) -> float:
        return self.lag_days / DAYS_PER_MONTH

    @property
    def lag_range_months(self) -> tuple[float, float] | None:
        if self.range_since is None:
            return None
        low, high = (max(0, (self.day - since).days) / DAYS_PER_MONTH for since in self.range_since)
        return low, high

    @property
    def understated(self) -> bool:
        return self.board.understated_from <= self.snapshot_day < self.board.understated_before

    @property
    def at_least(self) -> bool:
        """Whether the true lag may be longer, for either reason."""
        return self.lag_is_lower_bound or self.understated


def read(ranking: Ranking, field: Field) -> Reading | None:
    """None if a side is empty: that is "no data", and never a gap of zero."""
    board, available = ranking.board, ranking.available
    closed_entries, open_entries = field.entries[Role.CLOSED], field.entries[Role.OPEN]
    closed, best_open = ranking.best(closed_entries), ranking.best(open_entries)
    if not (closed and best_open):
        return None
    sign, level = board.sign, best_open.score
    higher = [entry for entry in closed_entries if (entry[SCORE] - level) * sign > 0]
    first_day = min((available[entry[LISTING]] for entry in higher), default=None)
    since = ranking.best([entry for entry in higher if available[entry[LISTING]] == first_day])
    is_bound = bool(since and since.entrant.available and since.entrant.available.no_later_than)
    if first_day and not is_bound:
        is_bound = not any(available[entry[LISTING]] < first_day for entry in closed_entries)
    provisional = _provisional(board, closed, best_open)
    return Reading(
        board=board,
        view=ranking.view,
        day=field.day,
        snapshot_day=field.snapshot.day,
        closed=closed,
        open=ranking.as_of(best_open, field.day),
        gap_points=(closed.score - level) * sign + 0.0,
        margin=margin_of(board, closed, best_open),
        lag_since=since,
        lag_is_lower_bound=is_bound,
        range_since=_range_since(ranking, closed_entries, best_open),
        provisional=provisional,
        settled_gap_points=_settled_gap(board, closed_entries, open_entries)
        if provisional
        else None,
        would_lead=left_out(ranking, field, LACKING),
        barred=left_out(ranking, field, BARRED),
        has_one_closed=all(
            ranking.entrants[entry[LISTING]].model.key == closed.model.key
            for entry in closed_entries
        ),
        conflicts=tuple(field.conflicts),
        undated=tuple(
            ranking.rated(e).name for e in field.undated if (e[SCORE] - level) * sign > 0
        ),
    )


def left_out(ranking: Ranking, field: Field, roles: list[Role]) -> tuple[LeftOut, ...]:
    """The best entry in each of these roles, if it beats a side that it might be on."""
    found = []
    for role in filter(field.entries.get, roles):
        sides = (Role.OPEN, Role.CLOSED) if role is Role.UNKNOWN_OPENNESS else (Role.OPEN,)
        rivals = [field.entries[side] for side in sides]
        rated = ranking.best(field.entries[role])
        if rated and any(
            not r or (rated.score - r[0][SCORE]) * ranking.board.sign > 0 for r in rivals
        ):
            found.append(LeftOut(ranking.as_of(rated, field.day), role))
    return tuple(found)


@cache
def interval_scale(level: float | None) -> float | None:
    """What turns the width of a published interval into half the width of a 90% one."""
    return Z_90 / NormalDist().inv_cdf(0.5 + level / 2) / 2 if level else None


def margin_of(board: Board, one: Rated, other: Rated) -> float | None:
    scale, first, second = interval_scale(board.interval_level), one.width, other.width
    return (
        None if scale is None or first is None or second is None else scale * hypot(first, second)
    )


def _range_since(
    ranking: Ranking, closed: list[Entry], best_open: Rated
) -> tuple[date, date] | None:
    scale, open_width = interval_scale(ranking.board.interval_level), best_open.width
    if scale is None or open_width is None:
        return None
    sign, available = ranking.board.sign, ranking.available
    surely = perhaps = date.max
    for listing, score, low, high, _ in closed:
        if available[listing] < surely:
            # An entry with no interval among others is an anchor, whose score is fixed.
            width = 0 if low is None or high is None else high - low
            lead, margin = (score - best_open.score) * sign, scale * hypot(width, open_width)
            if lead > margin:
                surely = available[listing]
            if lead > -margin:
                perhaps = min(perhaps, available[listing])
    return surely, perhaps


def _provisional(board: Board, *leaders: Rated) -> bool | None:
    votes = [leader.votes for leader in leaders]
    if any(count is not None and count < board.provisional_votes for count in votes):
        return True
    return None if None in votes else False


def _settled_gap(board: Board, *sides: list[Entry]) -> float | None:
    closed, best_open = (
        next(
            (e[SCORE] for e in side if e[VOTES] is None or e[VOTES] >= board.provisional_votes),
            None,
        )
        for side in sides
    )
    return None if closed is None or best_open is None else (closed - best_open) * board.sign
