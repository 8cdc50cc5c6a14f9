"""The changes that are held back, and what each is waiting for."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from tracker.analysis.doubt import KINDS, WAIT
from tracker.figures.boards import Boards
from tracker.sources.base import Source
from tracker.store.queries import Queries
from tracker.text import day


class Waiting(NamedTuple):
    source: str
    file: str
    kind: str
    name: str
    boards: list[str]
    was: str | float
    now: str | float
    since: date
    until: date | None  # None if time alone never lets it in
    line: str


def waiting(queries: Queries, sources: Mapping[str, Source], visible: Boards) -> list[Waiting]:
    """The open doubts, the oldest first. One that concerns only hidden boards is left out."""
    found = {}
    for doubt in queries.doubts():
        boards = [board for board in doubt.boards if board in visible]
        if doubt.source not in sources or (doubt.boards and not boards):
            continue
        until = doubt.since + WAIT if KINDS[doubt.kind].ends_by_time else None
        if until:
            end = f"until {day(until)}, unless that is settled sooner"
        else:
            end = (
                f"until {'it is mended' if doubt.kind == 'rollback' else 'a second source agrees'}"
            )
        line = (
            f"In doubt since {day(doubt.since)}: {sources[doubt.source].title} {doubt.text}."
            f" The last good figure stays {end}."
        )
        # The prices of a model's input and output go wrong together, and are one doubt to a reader.
        found[doubt.file, line] = Waiting(
            source=doubt.source,
            file=doubt.file,
            kind=doubt.kind,
            name=doubt.name,
            boards=boards,
            was=doubt.was,
            now=doubt.now,
            since=doubt.since,
            until=until,
            line=line,
        )
    return list(found.values())
