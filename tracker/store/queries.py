"""Every read. It uses the bare driver: importing the ORM takes longer than a whole reading."""

import json
import sqlite3
from collections.abc import Collection, Sequence
from datetime import date, datetime
from functools import cache
from typing import Any, NamedTuple

from tracker.domain import (
    Board,
    BoardKind,
    Dated,
    FactValue,
    Impossible,
    Listing,
    Price,
    Sighting,
    Snapshot,
    StoredBoard,
)

BOARD = (
    *("name", "title", "modality", "unit", "refitted", "lower_is_better", "interval_level"),
    *("capability", "ceiling", "superseded_by", "publisher", "kind", "parent", "topic", "in_mean"),
)
LISTING = ", ".join(f"listing.{field}" for field in Listing._fields)


def _board(values: Sequence[Any]) -> Board:
    fields = dict(zip(BOARD, values, strict=True))
    for flag in ("refitted", "lower_is_better", "in_mean"):
        fields[flag] = bool(fields[flag])
    fields["kind"] = BoardKind(fields["kind"])
    return Board(**fields)


def as_listing(values: Sequence[Any]) -> Listing:
    """The values of a listing's columns, as a Listing."""
    return Listing._make([*values[:-1], _facts(values[-1])])


@cache
def _facts(text: str) -> tuple[tuple[str, FactValue], ...]:
    return tuple(sorted(json.loads(text).items()))


class Attempts(NamedTuple):
    tried_at: datetime | None = None
    succeeded_at: datetime | None = None
    changed_at: datetime | None = None
    newest_day: date | None = None
    problems: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()


class Statement(NamedTuple):
    """What a listing says that bears on a headline, and since when."""

    label: str
    dates: str
    first_day: str


class OpenDoubt(NamedTuple):
    source: str
    file: str
    kind: str
    subject: str
    name: str
    text: str
    boards: list[str]
    was: str | float
    now: str | float
    since: date


# The highest revision of each day, unless that withdraws the day.
CURRENT = (
    "(SELECT * FROM (SELECT *, max(revision) FROM snapshot {} GROUP BY board_id, day)"
    " WHERE digest != '')"
)
OF_BOARD = CURRENT.format("WHERE board_id = (SELECT id FROM board WHERE name = ?)")


class Queries:
    def __init__(self, connection: sqlite3.Connection | None) -> None:
        self._connection = connection

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self._connection.execute(query, values).fetchall() if self._connection else []

    def boards(self) -> list[StoredBoard]:
        rows = self._rows(
            f"SELECT count(*), min(day), max(day), {', '.join(BOARD)}"
            f" FROM board JOIN {CURRENT.format('')} AS snapshot ON board_id = board.id"
            " WHERE EXISTS (SELECT 1 FROM entry WHERE snapshot_id = snapshot.id) GROUP BY name"
        )
        day = date.fromisoformat
        return [
            StoredBoard(_board(values), count, day(first), day(last))
            for count, first, last, *values in rows
        ]

    def snapshots(self, board: str, newest: int = -1) -> list[Snapshot]:
        """The current revision of each day, or of the `newest` days, oldest first."""
        query = f"SELECT id, day, scale FROM {OF_BOARD} ORDER BY day DESC LIMIT ?"
        rows = self._rows(query, board, newest)
        entries = "SELECT listing_id, score, low, high, votes FROM entry WHERE snapshot_id = ?"
        return [
            Snapshot(date.fromisoformat(day), self._rows(entries, snapshot), scale)
            for snapshot, day, scale in reversed(rows)
        ]

    def listings(self, source: str) -> dict[int, Listing]:
        rows = self._rows(f"SELECT id, {LISTING} FROM listing WHERE source = ?", source)
        return {row[0]: as_listing(row[1:]) for row in rows}

    def has_listings(self, source: str) -> bool:
        return bool(self._rows("SELECT 1 FROM listing WHERE source = ? LIMIT 1", source))

    def sightings(self, sources: Collection[str]) -> list[Sighting]:
        rows = self._rows(
            "SELECT file.source, file.name, first_day, last_day, coalesce(modality, ''),"
            f" refitted IS 0, {LISTING} FROM sighting JOIN file ON file.id = file_id"
            " JOIN listing ON listing.id = listing_id LEFT JOIN board ON board.id = board_id"
            " ORDER BY file.source, file.name, listing.id"
        )
        day = date.fromisoformat
        return [
            Sighting(
                source, file, as_listing(listing), day(first), day(last), modality, bool(dated)
            )
            for source, file, first, last, modality, dated, *listing in rows
            if source in sources
        ]

    def prices(self, source: str) -> list[Price]:
        """Each file's newest price list."""
        rows = self._rows(
            "SELECT day, price.name, usd_per_million_input, usd_per_million_output,"
            " usd_per_second, setting FROM file JOIN price ON file_id = file.id"
            " AND day = (SELECT max(day) FROM price WHERE file_id = file.id) WHERE source = ?"
            " ORDER BY price.name",
            source,
        )
        return [Price(source, date.fromisoformat(day), *rest) for day, *rest in rows]

    def statements(self, file_id: int) -> dict[str, list[Statement]]:
        """What a file has said under each name, the latest last."""
        rows = self._rows(
            "SELECT name, label, released || listed, first_day FROM sighting"
            " JOIN listing ON listing.id = listing_id WHERE file_id = ?"
            " ORDER BY last_day, first_day, listing.id",
            file_id,
        )
        found: dict[str, list[Statement]] = {}
        for name, *said in rows:
            found.setdefault(name, []).append(Statement._make(said))
        return found

    def last_prices(self, file_id: int) -> dict[str, Price]:
        """The newest price that a file has ever given under each name."""
        rows = self._rows(
            "SELECT source, max(day), price.name, usd_per_million_input, usd_per_million_output,"
            " usd_per_second, setting FROM price JOIN file ON file.id = file_id"
            " WHERE file_id = ? GROUP BY price.name",
            file_id,
        )
        prices = (Price(source, date.fromisoformat(day), *rest) for source, day, *rest in rows)
        return {price.name: price for price in prices}

    def doubts(self) -> list[OpenDoubt]:
        rows = self._rows(
            "SELECT source, file.name, kind, subject, doubt.name, text,"
            " json_array(json(boards), json(was), json(now)), since FROM doubt"
            " JOIN file ON file.id = file_id WHERE ended_at IS NULL AND NOT retired"
            " ORDER BY doubt.id"
        )
        return [
            OpenDoubt._make([*texts, *json.loads(values), datetime.fromisoformat(since).date()])
            for *texts, values, since in rows
        ]

    def impossible(self, source: str) -> list[Impossible]:
        rows = self._rows("SELECT impossible FROM file WHERE source = ? AND NOT retired", source)
        return [Impossible(**row) for (stored,) in rows for row in json.loads(stored)]

    def addresses(self) -> list[tuple[str, str, str]]:
        """Each published name, its page's id and the day, the earliest first."""
        return self._rows("SELECT name, id, published FROM address ORDER BY published, name")

    def newest_releases(self, board: str) -> dict[str, date]:
        """The date of the newest model under each label, in a board's newest snapshot."""
        rows = self._rows(
            "SELECT label, max(iif(released = '', listed, released)) FROM entry"
            " JOIN listing ON listing.id = listing_id"
            f" WHERE snapshot_id = (SELECT id FROM {OF_BOARD} ORDER BY day DESC LIMIT 1)"
            " GROUP BY label",
            board,
        )
        return {label: Dated.parse(text).day for label, text in rows if text}

    def attempts(self, source: str) -> Attempts:
        attempt = "SELECT tried_at, succeeded_at, problems FROM source WHERE name = ?"
        ((tried, succeeded, problems),) = self._rows(attempt, source) or [(None, None, "[]")]
        files = "FROM file WHERE source = ? AND NOT retired"
        ((changed, day),) = self._rows(
            f"SELECT max(changed_at), max(changed_day) {files}", source
        ) or [(None, None)]
        # Parts of two files may share a name, so each note names its file, once.
        skipped = tuple(
            f"{name}: {note.removeprefix(f'{name}: ')}"
            for name, notes in self._rows(f"SELECT name, skipped {files} ORDER BY name", source)
            for note in json.loads(notes)
        )
        return Attempts(
            datetime.fromisoformat(tried) if tried else None,
            datetime.fromisoformat(succeeded) if succeeded else None,
            datetime.fromisoformat(changed) if changed else None,
            date.fromisoformat(day) if day else None,
            tuple(json.loads(problems)),
            skipped,
        )

    def board_version(self, board: str) -> list[Any]:
        """An item for each snapshot in force, oldest first, which changes with its entries."""
        return self._rows(f"SELECT day, scale, digest FROM {OF_BOARD} ORDER BY day", board)

    def version(self, source: str) -> list[Any]:
        """Something that changes whenever a source's stored data does."""
        return [
            self._rows(query, source)
            for query in (
                "SELECT board.*, count(*), max(snapshot.id), group_concat(digest) FROM board"
                " JOIN snapshot ON board_id = board.id WHERE source = ? GROUP BY board.id",
                "SELECT file.name, sighting.* FROM sighting JOIN file ON file.id = file_id"
                " WHERE source = ?",
            )
        ] + [self.prices(source)]
