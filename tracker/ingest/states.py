"""Reads the headline boards as they were before a download, and as they are after it."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import cast

from sqlmodel import Session

from tracker.catalog import entrants
from tracker.catalog.catalog import Catalog
from tracker.domain import Board, History
from tracker.figures.databases import Databases
from tracker.figures.dataset import Dataset
from tracker.settings import Settings
from tracker.store.queries import Queries

RECENT = 3  # snapshots: enough to tell a withdrawn day from a rollback


def uncommitted(settings: Settings, session: Session) -> Dataset:
    connection = cast(sqlite3.Connection, session.connection().connection.driver_connection)
    return Dataset(Databases(Queries(connection)), settings, private=True)


@contextmanager
def committed(settings: Settings, session: Session) -> Iterator[Dataset]:
    with closing(Session(session.get_bind())) as other:
        yield uncommitted(settings, other)


def histories(
    before: Dataset, after: Dataset, file_id: int, rated: Sequence[Board]
) -> Iterator[tuple[History, History]]:
    """Of each headline board that a file, which holds the `rated` ones, may have moved."""
    boards = [board for board in before.boards.headlines if not board.starter]
    if not _leaves_facts_alone(before, after, file_id):
        yield from ((before.histories.read(board), after.histories.read(board)) for board in boards)
        return
    # The usual case, at a fifth of the cost: one catalog serves both, and only scores can differ.
    for board in (board for board in boards if board.name in {own.name for own in rated}):
        added = (
            after.boards.stored[board.name].snapshots - before.boards.stored[board.name].snapshots
        )
        old = before.queries.snapshots(board.name, RECENT)
        new = after.queries.snapshots(board.name, RECENT + max(added, 0))
        snapshots = sorted(old + new, key=lambda snapshot: snapshot.day)
        listings, catalog = after.histories.listings(board), after.for_board(board).catalogs.main
        both = entrants.history(board, snapshots, listings, catalog.curated, catalog)
        yield replace(both, snapshots=old), replace(both, snapshots=new)


def _leaves_facts_alone(before: Dataset, after: Dataset, file_id: int) -> bool:
    """Whether the file says what it said, and adds only undated names that surprise nobody."""
    old, new = (data.queries.statements(file_id) for data in (before, after))
    if any(new.get(name) != said for name, said in old.items()):
        return False
    latest = max((s.first_day for said in old.values() for s in said), default="")
    added = {name: said for name, said in new.items() if name not in old}
    if any(s.dates or s.first_day < latest for said in added.values() for s in said):
        return False
    return all(_is_undisputed(after.catalogs.main, name) for name in added)


def _is_undisputed(catalog: Catalog, name: str) -> bool:
    key = catalog.key(name)
    licences = [claim.value for claim in catalog.claims(key) if claim.fact == "licence"]
    tiers = {licence.tier for licence in licences if licence.kind != "class"}
    disputed = {used.fact for used, _ in catalog.conflicts(key)}
    return len(tiers) <= 1 and disputed.isdisjoint({"side", "licence"})
