"""The changes that are held back, in words."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import NamedTuple

from tracker.analysis.views import View
from tracker.domain import WAIT, Board
from tracker.figures.boards import Boards
from tracker.sources.base import Source
from tracker.sources.hub import is_known_host
from tracker.store.holds import STANDING, State
from tracker.store.queries import Queries
from tracker.text import day


class Waiting(NamedTuple):
    source: str
    file: str
    kind: str
    name: str
    model: str  # its key
    board: str  # whose scores it is about
    boards: list[str]  # whose headline figures it would move
    spared: list[str]  # the views of those that it would not, as `limits_of` gives them
    was: str | float
    now: str | float
    since: date
    until: date | None  # None if time alone never lets it in
    is_disputed: bool
    line: str

    @property
    def is_loud(self) -> bool:
        return bool(self.boards) and not self.is_disputed


def limits_of(board: Board, view: View) -> str:
    """Without the region, since a figure stands beside those of the territories that differ."""
    return f"{board.name} {view.tier} {view.max_params_billions or 0:g}"


def waiting(queries: Queries, sources: Mapping[str, Source], visible: Boards) -> Iterator[Waiting]:
    """The doubts that stand, the oldest first. One about a hidden board is left out."""
    retired = {file[:2] for file in queries.files() if file.is_retired}
    for d in queries.doubts:
        is_hidden = d.source not in sources or {d.board, d.name}.intersection(visible.withheld)
        if d.state not in STANDING or is_hidden or (d.source, d.file) in retired:
            continue
        is_disputed = d.state == State.DISPUTED
        is_barred = d.kind == "rollback" or (d.kind == "link" and not is_known_host(d.served))
        until = None if is_disputed or is_barred else d.since + WAIT
        start = "Disputed" if is_disputed else "In doubt"
        held = "We leave that score out" if d.board else "We keep the earlier value"
        held = "We keep the earlier table" if d.holds_snapshot or d.kind == "rollback" else held
        end = "until this is settled" + (f", by {day(until)}" if until else "")
        line = f"{start} since {day(d.since)}: {sources[d.source].title} {d.text}. {held} {end}."
        boards = [board for board in d.boards if board in visible]
        about = (d.source, d.file, d.kind, d.name, d.subject, d.board, boards, d.spared)
        yield Waiting(*about, d.was, d.now, d.since, until, is_disputed, line)
