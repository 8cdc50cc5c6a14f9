"""The field: one snapshot's entries as they count on one day, sorted onto their sides."""

from collections import defaultdict
from datetime import date
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from tracker.analysis.days import current_day
from tracker.analysis.views import Role, View
from tracker.domain import LISTING, SCORE, Entrant, Entry, History, Model, Snapshot

ROLES = list(Role)


class Rated(NamedTuple):
    entrant: Entrant
    score: float
    low: float | None
    high: float | None
    votes: int | None

    @property
    def name(self) -> str:
        return self.entrant.name

    @property
    def model(self) -> Model:
        return self.entrant.model

    @property
    def width(self) -> float | None:
        return None if self.low is None or self.high is None else self.high - self.low


class Field(NamedTuple):
    day: date
    snapshot: Snapshot
    entries: dict[Role, list[Entry]]  # the best first
    conflicts: list[str]  # names that have rows with different scores
    undated: list[Entry]  # on a side, but on no day


class _Sorted(NamedTuple):
    """What holds of a snapshot on every day."""

    snapshot: Snapshot
    entries: list[Entry]
    conflicts: list[str]
    undated: list[Entry]


class Ranking:
    """A history under one view. What can be decided for a listing is decided once, here."""

    def __init__(self, history: History, view: View) -> None:
        self.history, self.view = history, view
        self.board, self.entrants = history.board, history.entrants
        self.available = {
            id_: entrant.available.day if entrant.available else date.max
            for id_, entrant in self.entrants.items()
        }
        self._roles = {id_: view.role(e.model, date.max) for id_, e in self.entrants.items()}
        # The role of a listing before a day. A later one in the list outranks an earlier.
        self._before = [
            (id_, self._relicensed(e.model), view.role(e.model.as_licensed_on(date.min), date.max))
            for id_, e in self.entrants.items()
            if e.model.former_licence
        ] + [
            (id_, entrant.model.open_from.day, view.role(entrant.model, date.min))
            for id_, entrant in self.entrants.items()
            if entrant.model.open_from
        ]
        self.turning_days = {day for _, day, _ in self._before}
        self._sorted: _Sorted | None = None
        numbers: dict[tuple[str, str], int] = {}
        self._rows_of = {
            id_: numbers.setdefault((entrant.name, entrant.variant), id_)
            for id_, entrant in self.entrants.items()
        }

    def _relicensed(self, model: Model) -> date:
        """A board's current reading has today's licences, even if its data is older."""
        return min(model.former_licence[1] if model.former_licence else date.min, self._today)

    @cached_property
    def _today(self) -> date:
        return current_day(self.history)

    def as_of(self, rated: Rated, day: date) -> Rated:
        """With the licence that its model had then."""
        if rated.model.former_licence and day < self._relicensed(rated.model):
            return rated._replace(
                entrant=rated.entrant._replace(model=rated.model.as_licensed_on(day))
            )
        return rated

    def rated(self, entry: Entry) -> Rated:
        return Rated(self.entrants[entry[LISTING]], *entry[1:])

    def field(self, snapshot: Snapshot, day: date) -> Field:
        if not self._sorted or self._sorted.snapshot is not snapshot:
            self._sorted = self._sort(snapshot)
        _, entries, conflicts, undated = self._sorted
        if self.board.refitted:
            available = self.available
            entries = [entry for entry in entries if available[entry[LISTING]] <= day]
        roles = self._roles | {id_: role for id_, until, role in self._before if day < until}
        sides: dict[Role, list[Entry]] = {role: [] for role in ROLES}
        for entry in entries:
            sides[roles[entry[LISTING]]].append(entry)
        return Field(day, snapshot, sides, conflicts, undated)

    def _sort(self, snapshot: Snapshot) -> _Sorted:
        entries, conflicts = self.one_row_each(snapshot.entries)
        undated = [
            entry
            for entry in (entries if self.board.refitted else ())
            if self.available[entry[LISTING]] == date.max
            if self._roles[entry[LISTING]] in (Role.OPEN, Role.CLOSED)
        ]
        best_first = sorted(entries, key=itemgetter(SCORE), reverse=not self.board.lower_is_better)
        return _Sorted(snapshot, best_first, conflicts, undated)

    def best(self, entries: list[Entry]) -> Rated | None:
        """Of entries sorted best first, the leader; a tie goes to the first name."""
        tied = []
        for entry in entries:
            if entry[SCORE] != entries[0][SCORE]:
                break
            tied.append(self.rated(entry))
        return min(tied, key=_alphabetical, default=None)

    def leaders(self, field: Field, role: Role) -> list[Rated]:
        """Each model of a side once, with its best entry."""
        ranked = sorted(map(self.rated, field.entries[role]), key=_alphabetical)
        models: dict[str, Rated] = {}
        for rated in sorted(ranked, key=lambda rated: -rated.score * self.board.sign):
            models.setdefault(rated.model.key, rated)
        return list(models.values())

    def one_row_each(self, entries: list[Entry]) -> tuple[list[Entry], list[str]]:
        """Of several rows for one name and variant, the lower median counts."""
        if len(set(map(self._rows_of.get, map(itemgetter(LISTING), entries)))) == len(entries):
            return entries, []
        groups = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: (entry[SCORE], str(entry[2:]))):
            groups[self._rows_of[entry[LISTING]]].append(entry)
        differing = {
            self.entrants[id_].name for id_, g in groups.items() if g[0][SCORE] != g[-1][SCORE]
        }
        return [group[(len(group) - 1) // 2] for group in groups.values()], sorted(differing)


def _alphabetical(rated: Rated) -> tuple[str, str, str]:
    return rated.name.casefold(), rated.name, rated.entrant.variant
