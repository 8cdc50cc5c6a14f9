"""What must be said beside a figure about the data that it rests on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Literal, NamedTuple

from tracker.domain import Board, Health, Impossible, Price
from tracker.figures.boards import Boards
from tracker.figures.doubts import Waiting, waiting
from tracker.figures.health import health, is_stale
from tracker.settings import Settings
from tracker.sources.base import Source
from tracker.store.queries import Queries

Kind = Literal["in doubt", "impossible", "fetch failed", "stale"]


class Notice(NamedTuple):
    kind: Kind
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Notices:
    today: date
    sources: Mapping[str, Source]
    health: Mapping[str, Health]
    last_days: Mapping[str, date]  # of each fetched board
    doubts: Sequence[Waiting]
    impossible: Sequence[Impossible]  # in the newest snapshot of a headline board

    def about_boards(self, boards: Sequence[Board]) -> list[Notice]:
        days: dict[str, list[date]] = {}
        for board in boards:
            if board.name in self.last_days:
                days.setdefault(board.source, []).append(self.last_days[board.name])
        names = {board.name for board in boards}
        return [
            *_in_doubt([doubt for doubt in self.doubts if names.intersection(doubt.boards)]),
            *_not_counted([row for row in self.impossible if row.board in names]),
            *(notice for name in days for notice in self._about_source(name, days[name])),
        ]

    def about_prices(self, prices: Sequence[Price]) -> list[Notice]:
        fetched = {name for name, found in self.health.items() if found.last_success}
        lists = dict.fromkeys((p.source, p.day) for p in prices if p.source in fetched)
        sources = {price.source for price in prices}
        return [
            *_in_doubt([d for d in self.doubts if d.kind == "price" and d.source in sources]),
            *(notice for name, listed in lists for notice in self._about_source(name, [listed])),
        ]

    def _about_source(self, name: str, data_days: Sequence[date]) -> list[Notice]:
        """`data_days` are the newest days of the tables that the figure uses."""
        source, found = self.sources[name], []
        if name in self.health and self.health[name].state == "failing":
            text = f"The last fetch from {source.title} failed, so this is the last good data."
            found.append(Notice("fetch failed", text))
        if old := [newest for newest in data_days if is_stale(source, newest, self.today)]:
            what = "this" if len(old) == len(data_days) else "some of this"
            text = (
                f"Stale: {source.title} has not updated {what} for over {source.stale_days} days."
            )
            found.append(Notice("stale", text))
        return found


def _in_doubt(doubts: Sequence[Waiting]) -> list[Notice]:
    return _one_line("in doubt", [doubt.line for doubt in doubts])


def _not_counted(rows: Sequence[Impossible]) -> list[Notice]:
    return _one_line(
        "impossible", [f"Impossible, and not counted: {row.name}: {row.why}." for row in rows]
    )


def _one_line(kind: Kind, lines: Sequence[str]) -> list[Notice]:
    first, *others = list(dict.fromkeys(lines)) or [""]
    more = f" The status lists {len(others)} more." if others else ""
    return [Notice(kind, first + more)] if first else []


def notices(
    queries: Queries, sources: Mapping[str, Source], boards: Boards, settings: Settings
) -> Notices:
    today = datetime.now(UTC).date()
    last_days = {name: s.last_day for name, s in boards.stored.items() if not s.board.starter}
    impossible = [
        row
        for source in sources
        for row in queries.impossible(source)
        if row.board in last_days and row.day in ("", str(last_days[row.board]))
    ]
    doubts = waiting(queries, sources, boards)
    healths = health(queries, sources, boards, doubts, settings, today)
    return Notices(today, sources, healths, last_days, doubts, impossible)
