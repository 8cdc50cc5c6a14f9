"""Shared by the tests of each source."""

from tests.support.world import DAY
from tracker.domain import Listing
from tracker.ingest import rows
from tracker.sources import FETCHED
from tracker.sources.base import Download


def parsed(source, file, *pages):
    """A file's typed tables, by the name of their part."""
    tables = rows.parse(FETCHED[source], Download(file, pages, DAY))
    return {table.part.name: table for table in tables}


def values(table, *fields):
    return table.rows.select(fields).rows()


def facts(table, name):
    """Each listing's name, with one of its facts as it would be stored."""
    listings = map(Listing.of, table.rows.iter_rows(named=True))
    return [(listing.name, dict(listing.facts).get(name)) for listing in listings]


def scores(tracker, board):
    return dict(tracker.sql("SELECT name, score FROM latest_scores WHERE board = ?", board))


def boards(tracker, prefix):
    return {b["board"]: b for b in tracker.json("boards") if b["board"].startswith(prefix)}
