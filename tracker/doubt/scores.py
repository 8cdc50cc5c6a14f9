"""Finds the surprises among a board's scores: leaps, leaders that vanish, and a new scale."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from functools import cache, cached_property, partial
from itertools import chain
from typing import Any

import polars as pl

from tracker.analysis.breaks import MIN_MODELS
from tracker.catalog.catalog import Catalog
from tracker.domain import (
    LISTING,
    PERCENT,
    SCORE,
    Board,
    Dated,
    Sighting,
)
from tracker.doubt.older import corrected
from tracker.doubt.pairs import Pairs, Row, Rows, served_rows, stored_rows
from tracker.doubt.reading import leaders, views_of
from tracker.figures.dataset import Dataset
from tracker.ingest.rows import Table
from tracker.store.holds import State
from tracker.store.queries import Queries
from tracker.store.tables import Doubt

OF_WHOLE_SNAPSHOT = ("scale", "vanished", "rewrite")
WIDER = 4  # intervals narrow as evidence comes in
RECENT = 20  # snapshots
TOP_ROWS = 20  # some of Arena's days hold no more
EARLIER_DAYS = 31  # by which a model's first appearance may move
AHEAD_DAYS = 365  # no model has been alone at its level for so long before it was rated


class Comparison:
    """One board as it counts, against a download of its `file`."""

    def __init__(self, data: Dataset, as_stored: Queries, file: str, board: Board) -> None:
        self._data, self._as_stored, self._file, self._board = data, as_stored, file, board
        self._leaders = cache(partial(leaders, data, board))
        self.is_refit = False

    def doubts(self, table: Table, live: Sequence[Doubt], is_reset: bool) -> list[Doubt]:
        """`is_reset` if the guards have let in a loss of many rows."""
        board, served = self._board, table.rows.filter(board=self._board.name)
        days, last = served["day"].unique(), self._data.queries.snapshots(board.name, 2)
        before = next((s for s in reversed(last) if (days >= str(s.day)).any()), None)
        # Scores do not compare across a new scale that the source declares.
        if not (before and before.entries and before.scale == table.part.scale):
            return []
        is_past = pl.col("day") < str(before.day)
        old = stored_rows(self._data.queries, board, before.entries)
        found = list(self._of_new_days(served.filter(~is_past), old, is_reset))
        if is_reset and len(days) == 1:  # it is recorded, so that pages can mark the break
            was, now = len(before.entries), served.height
            text = f"cut the rows from {was:,} to {now:,}"
            reset = self._doubt("reset", board.name, text, was, now, state=State.STOOD)
            return [reset] if self.is_refit else [reset, *found]
        if board.headline and not board.refitted:
            waiting = [d for d in live if (d.kind, d.board) == ("rewrite", board.name)]
            found += self._of_past_days(served.filter(is_past), waiting)
        return _as_spans(found)

    def _of_new_days(self, served: pl.DataFrame, old: Rows, is_reset: bool) -> Iterator[Doubt]:
        """The newest day first. What only an earlier day has is withdrawn already."""
        newest, waits = None, True
        for text in served["day"].unique().sort(descending=True):
            new, day = served_rows(served.filter(day=text)), date.fromisoformat(text)
            pairs = Pairs(self._board, old, new, self._key, lambda: self._recent)
            self.is_refit |= pairs.is_refit
            doubts = [*self._leaps(pairs), *self._newcomers(pairs)]
            # An absence that a later day has ended is history, and readings flag it.
            if waits and not is_reset:
                doubts += self._losses(pairs, corrected(self._as_stored, self._board, new, day))
            newest = {(d.kind, d.name) for d in doubts} if newest is None else newest
            waits = any(doubt.holds_snapshot for doubt in doubts)
            for doubt in doubts:
                doubt.first_day = doubt.last_day = day
                if (doubt.kind, doubt.name) not in newest:
                    doubt.state = State.WITHDRAWN
            yield from doubts

    @cached_property
    def _recent(self) -> list[Row]:
        """Each name's last row that counted, so that one that was absent or held is no newcomer."""
        queries, board = self._data.queries, self._board
        snapshots = queries.snapshots(board.name, RECENT)
        alike = (s.entries for s in snapshots if s.scale == snapshots[-1].scale)
        return stored_rows(queries, board, {e[LISTING]: e for e in chain(*alike)}.values())

    def _of_past_days(self, served: pl.DataFrame, waiting: Sequence[Doubt]) -> Iterator[Doubt]:
        """A past day that now has a leap, or a model long before its arrival, waits."""
        queries = self._data.queries
        stored = {str(s.day): s.entries for s in self._as_stored.snapshots(self._board.name)}
        rewritten = {
            date.fromisoformat(text): served_rows(rows)
            for (text,), rows in served.partition_by("day", as_dict=True).items()
            if any(str(d.first_day) <= text <= str(d.last_day) for d in waiting)
            or sorted(rows["score"]) != sorted(entry[SCORE] for entry in stored.get(text, ()))
        }
        snapshots = queries.snapshots(self._board.name) if rewritten else []
        counted = {s.day: stored_rows(queries, self._board, s.entries) for s in reversed(snapshots)}
        arrivals = {row.name: day for day, rows in counted.items() for row in rows}
        for day, new in sorted(rewritten.items()):
            old = counted.get(day)
            leaps = self._leaps(Pairs(self._board, old, new, self._key, list)) if old else ()
            early = [r.name for r in new if (arrivals.get(r.name, day) - day).days > EARLIER_DAYS]
            for name in (*(leap.name for leap in leaps), *early):
                span = {"first_day": day, "last_day": day, "kept": str(arrivals.get(name, day))}
                yield self._doubt("rewrite", name, f"rewrote the past of {name}", "", "", **span)

    def _key(self, name: str) -> str:
        return self._data.catalogs.of(self._board).key(name)

    def _doubt(self, kind: str, name: str, text: str, was: Any, now: Any, **more: Any) -> Doubt:
        text = f"{text}, on {self._board.title}"
        more = {"board": self._board.name, "holds_snapshot": kind in OF_WHOLE_SNAPSHOT, **more}
        return Doubt(kind=kind, name=name, text=text, was=was, now=now, **more)

    def _leaps(self, pairs: Pairs) -> Iterator[Doubt]:
        if pairs.is_rescaled:
            text, slack = "has put the scores on another scale", abs(pairs.now - pairs.was) / 4
            yield self._doubt("scale", self._board.name, text, pairs.was, pairs.now, slack=slack)
        for old, new in pairs.pairs:
            slack = pairs.slack(old)
            is_wider = not pairs.is_rescaled and 0 < WIDER * old.margin < new.margin - slack / 2
            if abs(new.score - pairs.expected(old)) > slack or is_wider:
                text = f"has moved the {'interval' if is_wider else 'score'} of {new.name} far"
                led, _ = self._leaders(ever=True)
                more = {"slack": slack, "holds_snapshot": old.name in led}
                yield self._doubt("score", new.name, text, old.score, new.score, **more)

    def _losses(self, pairs: Pairs, corrections: Collection[str]) -> Iterator[Doubt]:
        sign, last = self._board.sign, min(row.score * self._board.sign for row in pairs.new)
        for old in (row for row in pairs.gone if row.name not in corrections):
            if len(pairs.new) >= TOP_ROWS and pairs.expected(old) * sign < last:
                continue  # the table now ends above it
            # A refit drops weak models, some of which once led.
            led, setters = self._leaders(ever=not pairs.is_refit)
            keeps_date = old.name in setters and not (self._board.refitted and pairs.is_refit)
            if old.name in led and not self._has_heir(pairs, old, keeps_date):
                text = f"no longer rates {old.name}"
                yield self._doubt("vanished", old.name, text, "rated", "absent")

    def _has_heir(self, pairs: Pairs, old: Row, keeps_date: bool) -> bool:
        """Whether a new name has its score, and would take its place in every view."""
        catalog, views = self._data.catalogs.of(self._board), views_of(self._data, self._board)
        was = catalog.find(old.name)
        for new in pairs.come:
            if abs(new.score - pairs.expected(old)) <= pairs.slack(old) / 2:
                seen = Sighting(self._board.source, self._file, new.listing, date.max, date.max)
                known = catalog.sightings(catalog.key(new.name))
                now = Catalog([*known, seen], catalog.curated).find(new.name)
                is_alike = all(v.role(now, date.max) is v.role(was, date.max) for v in views)
                if is_alike and (now.released == was.released or not keeps_date):
                    return True
        return False

    def _newcomers(self, pairs: Pairs) -> Iterator[Doubt]:
        """A first score or date cannot leap, but it can be far beyond the whole field."""
        sign = self._board.sign
        known = sorted(pairs.expected(row) * sign for row in pairs.old)
        # A share has its ceiling, and a young benchmark's leaders do leave the field behind.
        for new in pairs.come if len(known) >= MIN_MODELS and self._board.unit != PERCENT else ():
            if new.score * sign - known[-1] > known[-1] - known[0]:
                text = f"rates {new.name} far beyond every other model"
                yield self._doubt("score", new.name, text, "", new.score, slack=pairs.slack(new))
        dates = {r: Dated.parse(r.listing.released).day for r in pairs.old if r.listing.released}
        undated = [*pairs.come, *(new for old, new in pairs.pairs if old not in dates)]
        for new in (row for row in undated if row.listing.released and dates):
            level, day = new.score * sign - pairs.slack(new), new.listing.released
            peers = [dates[row] for row in dates if pairs.expected(row) * sign >= level]
            if (min(peers, default=max(dates.values())) - Dated.parse(day).day).days > AHEAD_DAYS:
                text = f"dates {new.name} long before its peers"
                cell = {"board": "", "field": "released", "served": day}
                yield self._doubt("date", new.name, text, "", day, **cell)


def _as_spans(doubts: Sequence[Doubt]) -> list[Doubt]:
    """Joins the days of each doubt."""
    found: dict[tuple[str, str], Doubt] = {}
    for doubt in doubts:
        first = found.setdefault((doubt.kind, doubt.name), doubt)
        first.first_day = min(first.first_day, doubt.first_day)
        first.last_day = max(first.last_day, doubt.last_day)
    return list(found.values())
