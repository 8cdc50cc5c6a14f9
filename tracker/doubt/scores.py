"""Finds the surprises among a board's scores: leaps, leaders that vanish, and a new scale."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

import polars as pl

from tracker.analysis.breaks import MIN_MODELS
from tracker.catalog.catalog import Catalog
from tracker.domain import PERCENT, SCORE, Board, Dated, Listing, Sighting, Snapshot
from tracker.doubt.older import is_correction
from tracker.doubt.pairs import Pairs, Row, served_rows, stored_rows
from tracker.doubt.views import leaders, views_of
from tracker.figures.dataset import Dataset
from tracker.ingest.rows import Table
from tracker.store.holds import State
from tracker.store.tables import Doubt

WIDER = 4  # intervals narrow as evidence comes in
TOP_ROWS = 20  # some of Arena's days hold no more
EARLIER_DAYS = 31  # by which a model's first appearance may move
AHEAD_DAYS = 365  # no model has been alone at its level for so long before it was rated


@dataclass
class Comparison:
    """One board as it counts, against a download."""

    data: Dataset
    file: str
    board: Board
    earlier: Sequence[Doubt]
    doubts: list[Doubt] = field(default_factory=list)
    is_refit: bool = False

    def newest_days(self, served: pl.DataFrame, before: Snapshot, day: date) -> None:
        """Goes back from the newest day for as long as something is amiss."""
        old = stored_rows(self.data.queries, self.board, before)
        held = (d for d in self.earlier if not (d.ended_at or d.holds_snapshot or d.field))
        names = {row.name for row in old}
        old += [
            Row(Listing(d.name, variant=d.kept), float(d.was), 0)
            for d in held
            if d.board == self.board.name and d.was != "" and d.name not in names
        ]
        found: dict[tuple[str, str], Doubt] = {}
        for text in served["day"].unique().sort(descending=True):
            new = served_rows(served.filter(day=text))
            if is_correction(self.data.queries, self.board, old, new, day):
                break
            pairs = Pairs(self.board, old, new, self._key)
            self.is_refit |= pairs.is_refit
            if not (doubts := [*self._leaps(pairs), *self._of_table(pairs)]):
                break
            for doubt in doubts:
                known = found.setdefault((doubt.kind, doubt.name), doubt)
                known.first_day = date.fromisoformat(text)
                known.last_day = max(known.last_day, known.first_day)
        self.doubts += found.values()

    def past_days(self, served: pl.DataFrame, as_stored: Sequence[Snapshot]) -> None:
        """A past day that now has a leap, or a model long before its arrival, waits."""
        queries, stored = self.data.queries, {str(s.day): s.entries for s in as_stored}
        waiting = [d for d in self.earlier if not d.ended_at and d.kind == "rewrite"]
        rewritten = {
            date.fromisoformat(text): served_rows(rows)
            for (text,), rows in served.partition_by("day", as_dict=True).items()
            if any(str(d.first_day) <= text <= str(d.last_day) for d in waiting)
            or sorted(rows["score"]) != sorted(entry[SCORE] for entry in stored.get(text, ()))
        }
        snapshots = queries.snapshots(self.board.name) if rewritten else []
        counted = {s.day: stored_rows(queries, self.board, s) for s in reversed(snapshots)}
        arrivals = {row.name: day for day, rows in counted.items() for row in rows}
        found: dict[str, Doubt] = {}
        for day, new in sorted(rewritten.items()):
            old = counted.get(day)
            leaps = self._leaps(Pairs(self.board, old, new, self._key)) if old else ()
            early = [r.name for r in new if (arrivals.get(r.name, day) - day).days > EARLIER_DAYS]
            for name in (*(leap.name for leap in leaps), *early):
                text = f"has rewritten the past of {name}, on {self.board.title}"
                doubt = self._doubt("rewrite", name, text, was="as published", now="rewritten")
                doubt = found.setdefault(name, doubt)
                doubt.holds_snapshot, doubt.kept = True, str(arrivals.get(name, day))
                doubt.first_day, doubt.last_day = min(doubt.first_day, day), day
        self.doubts += found.values()

    def _key(self, name: str) -> str:
        return self._catalog.key(name)

    @cached_property
    def _catalog(self) -> Catalog:
        return self.data.for_board(self.board).catalogs.of(self.board)

    @cached_property
    def _leaders(self) -> dict[str, bool]:
        return leaders(self.data.for_board(self.board), self.board, ever=True)

    @cached_property
    def _leaders_now(self) -> dict[str, bool]:
        return leaders(self.data.for_board(self.board), self.board, ever=False)

    def _doubt(self, kind: str, name: str, text: str, **more: Any) -> Doubt:
        return Doubt(kind=kind, name=name, text=text, board=self.board.name, **more)

    def _leaps(self, pairs: Pairs) -> Iterator[Doubt]:
        for old, new in pairs.pairs:
            slack = pairs.slack(old)
            is_wider = old.margin and new.margin > WIDER * old.margin + slack / 2
            if abs(new.score - pairs.expected(old)) > slack or (is_wider and not pairs.is_rescaled):
                what = "interval" if is_wider else "score"
                text = f"has moved the {what} of {new.name} far, on {self.board.title}"
                figures = {"was": old.score, "now": new.score, "slack": slack}
                more = {"kept": new.listing.variant, "holds_snapshot": old.name in self._leaders}
                yield self._doubt("score", new.name, text, **figures, **more)

    def _of_table(self, pairs: Pairs) -> Iterator[Doubt]:
        board, sign = self.board, self.board.sign
        if pairs.is_rescaled:
            text, slack = f"has put {board.title} on another scale", abs(pairs.now - pairs.was) / 4
            figures = {"was": pairs.was, "now": pairs.now, "slack": slack}
            yield self._doubt("scale", board.name, text, **figures, holds_snapshot=True)
        cut = min(row.score * sign for row in pairs.new)
        known = [pairs.expected(row) * sign for row in pairs.old]
        renamed = {old.name for old, _ in pairs.pairs}
        for old in (row for row in pairs.gone if row.name not in renamed):
            # A row is not missed if the table now ends above it.
            is_cut = len(pairs.new) >= TOP_ROWS and pairs.expected(old) * sign < cut
            # A refit drops weak models, some of which once led.
            missed = () if is_cut else self._leaders_now if pairs.is_refit else self._leaders
            if old.name in missed and not self._has_heir(pairs, old):
                text = f"no longer rates {old.name}, on {board.title}"
                yield self._doubt(
                    "vanished", old.name, text, was="rated", now="absent", holds_snapshot=True
                )
        for new in pairs.come if len(known) >= MIN_MODELS else ():
            # A share has its ceiling, and a new benchmark's leaders do leave the field behind.
            if board.unit != PERCENT and new.score * sign - max(known) > max(known) - min(known):
                text = f"rates {new.name} far beyond every other model, on {board.title}"
                yield self._doubt(
                    "score", new.name, text, was="", now=new.score, slack=pairs.slack(new)
                )
            elif self._is_too_early(pairs, new):
                text, day = f"dates {new.name} long before its peers", new.listing.released
                yield Doubt(
                    kind="date",
                    name=new.name,
                    text=text,
                    was="",
                    now=day,
                    field="released",
                    served=day,
                )

    def _is_too_early(self, pairs: Pairs, new: Row) -> bool:
        """A first date cannot leap, but it can be far too early for the model's score."""
        level, sign = new.score * self.board.sign - pairs.slack(new), self.board.sign
        dated = [row for row in pairs.old if row.listing.released]
        if not (new.listing.released and dated):
            return False
        peers = [row.listing.released for row in dated if pairs.expected(row) * sign >= level]
        reached = min(peers, default=max(row.listing.released for row in dated))
        return (Dated.parse(reached).day - Dated.parse(new.listing.released).day).days > AHEAD_DAYS

    def _has_heir(self, pairs: Pairs, old: Row) -> bool:
        """Whether a new name has its score, and would take its place in every view."""
        catalog, was = self._catalog, self._catalog.find(old.name)
        for new in pairs.come:
            if abs(new.score - pairs.expected(old)) <= pairs.slack(old) / 2:
                key = catalog.key(new.name)
                seen = Sighting(self.board.source, self.file, new.listing, date.max, date.max)
                now = Catalog([*catalog.sightings(key), seen], catalog.curated).find(new.name)
                may_move = not self._leaders[old.name] or (self.board.refitted and pairs.is_refit)
                is_dated = may_move or now.released == was.released
                views = views_of(self.data, self.board)
                if is_dated and all(v.role(now, date.max) is v.role(was, date.max) for v in views):
                    return True
        return False


def compared(
    data: Dataset,
    as_stored: Dataset,
    file: str,
    tables: Sequence[Table],
    earlier: Sequence[Doubt],
    reset: Collection[str],
    day: date,
) -> list[Comparison]:
    found = []
    for table in tables:
        boards = [b for b in (data.boards.get(b.name) for b in table.part.boards) if b]
        for board in (board for board in boards if not board.starter):
            served = table.rows.filter(board=board.name)
            newest = str(served["day"].max() or "")
            stored = [s for s in data.queries.snapshots(board.name, 2) if str(s.day) <= newest]
            # Scores do not compare across a new scale that the source declares.
            if not (stored and stored[-1].entries) or stored[-1].scale != table.part.scale:
                continue
            before, comparison = stored[-1], Comparison(data, file, board, earlier)
            found.append(comparison)
            if table.part.name in reset:
                comparison.doubts += _reset(board, len(before.entries), served)
                continue
            is_past = pl.col("day") < str(before.day)
            comparison.newest_days(served.filter(~is_past), before, day)
            if board.headline and not board.refitted:
                comparison.past_days(
                    served.filter(is_past), as_stored.queries.snapshots(board.name)
                )
    return found


def _reset(board: Board, was: int, served: pl.DataFrame) -> Iterator[Doubt]:
    """The guards have held it already. It is recorded, so that pages can mark the break."""
    if served["day"].n_unique() == 1:
        text = f"cut {board.title} from {was:,} rows to {served.height:,}"
        yield Doubt(
            kind="reset", name=board.name, text=text, was=was, now=served.height, state=State.STOOD
        )
