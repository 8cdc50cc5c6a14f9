"""The stored editions. They are only ever added to, and read back as the text that they were."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from tracker.store import database


class Edition(NamedTuple):
    id: str
    day: date
    digest: str  # of its figures and sentences alone
    content: str  # its JSON
    page: str


class Listed(NamedTuple):
    id: str
    day: date
    summary: str
    boards: list[str]


class SourceFile(NamedTuple):
    source: str
    name: str
    url: str
    day: str
    sha256: str


@contextmanager
def opened(path: Path) -> Iterator["Editions"]:
    with database.reading(path) as connection:
        yield Editions(connection)


def add(path: Path, editions: Sequence[Edition]) -> None:
    from sqlmodel import Session

    from tracker.store import tables

    with database.writing(path) as engine, Session(engine) as session:
        session.add_all(tables.Edition(**edition._asdict()) for edition in editions)
        session.commit()


class Editions:
    def __init__(self, connection: sqlite3.Connection | None) -> None:
        self._connection = connection

    def _rows(self, query: str, *values: object) -> Iterator[Any]:
        return self._connection.execute(query, values) if self._connection else iter(())

    def ids(self) -> list[str]:
        return [id_ for (id_,) in self._rows("SELECT id FROM edition ORDER BY id")]

    def listed(self) -> list[Listed]:
        """The newest first."""
        rows = self._rows(
            "SELECT id, day, json_extract(content, '$.summary', '$.boards') FROM edition"
            " ORDER BY number DESC"
        )
        return [Listed(id_, date.fromisoformat(day), *json.loads(rest)) for id_, day, rest in rows]

    def get(self, id_: str) -> Edition:
        query = "SELECT day, digest, content, page FROM edition WHERE id = ?"
        day, *rest = next(self._rows(query, id_))
        return Edition(id_, date.fromisoformat(day), *rest)

    def saying(self, sentence: str) -> Iterator[dict[str, Any]]:
        """The content of those that hold a sentence, the newest first."""
        query = "SELECT content FROM edition WHERE instr(content, ?) ORDER BY number DESC"
        for (content,) in self._rows(query, json.dumps(sentence, ensure_ascii=False)):
            yield json.loads(content)

    def file_of(self, board: str, day: date) -> SourceFile:
        """The download that gave a board's snapshot of that day."""
        rows = self._rows(
            "SELECT file.source, file.name, url, fetch.day, fetch.checksum"
            " FROM counted_snapshot AS snapshot"
            " JOIN board ON board.id = board_id JOIN fetch ON fetch.id = fetch_id"
            " JOIN file ON file.id = file_id WHERE board.name = ? AND snapshot.day = ?"
            " ORDER BY revision DESC LIMIT 1",
            board,
            str(day),
        )
        return SourceFile(*next(rows))

    def files_with_models(self, source: str) -> list[SourceFile]:
        """The newest download of each file of a source that lists any model."""
        rows = self._rows(
            "SELECT source, name, url, day, fetch.checksum FROM file JOIN fetch"
            " ON fetch.id = (SELECT max(id) FROM fetch WHERE file_id = file.id) WHERE source = ?"
            " AND EXISTS (SELECT 1 FROM sighting WHERE file_id = file.id) ORDER BY name",
            source,
        )
        return [SourceFile(*row) for row in rows]
