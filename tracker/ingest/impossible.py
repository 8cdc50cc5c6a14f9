"""Remembers the impossible rows of headline boards, and warns of each once."""

from collections.abc import Sequence

from tracker.domain import Impossible
from tracker.ingest.rows import Table
from tracker.progress import log
from tracker.settings import Settings
from tracker.sources.headlines import is_headline
from tracker.store.tables import File

WARNED = 5  # rows of one file, by name


def note(settings: Settings, file: File, tables: Sequence[Table]) -> None:
    found = [row for t in tables for row in t.impossible if is_headline(row.board, settings)]
    known = {Impossible(**row) for row in file.impossible}
    new = [row for row in found if row not in known]
    for row in new[:WARNED]:
        log.warning("%s: impossible, and not counted: %s", row.board, row)
    if len(new) > WARNED:
        log.warning("%s: %s: %d more are impossible", file.source, file.name, len(new) - WARNED)
    file.impossible = [row._asdict() for row in found]
