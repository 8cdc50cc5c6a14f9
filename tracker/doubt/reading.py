"""Reads the home in mid-run, and a board under the views that doubt guards."""

import sqlite3
from collections.abc import Collection
from typing import cast

from tracker.analysis.views import View
from tracker.domain import Board
from tracker.figures.choices import offered_views, under_each
from tracker.figures.databases import Databases
from tracker.figures.dataset import Dataset
from tracker.figures.views import TIER_VIEWS
from tracker.ingest.run import Run
from tracker.store.holds import HELD, State
from tracker.store.queries import Queries


def queries(run: Run, held: Collection[State]) -> Queries:
    """The home as this run has left it so far. `held` are the states that do not count."""
    run.session.flush()
    connection = cast(sqlite3.Connection, run.session.connection().connection.driver_connection)
    return Queries(connection, held)


def dataset(run: Run, held: Collection[State] = HELD) -> Dataset:
    return Dataset(Databases(queries(run, held)), run.settings, private=True)


def views_of(data: Dataset, board: Board) -> list[View]:
    """The site's views of a board, and the operator's."""
    if not board.headline:
        return TIER_VIEWS
    own = [view for featured, view in data.featured if featured == board]
    return [*offered_views(data.catalogs.curated), *own]


def leaders(data: Dataset, board: Board, ever: bool) -> tuple[set[str], set[str]]:
    """The names of the entries that lead a view, and of those that set its lag.

    A refitted table holds its board's past too. With `ever`, the leaders of the past count.
    """
    each = under_each(views_of(data, board), data.histories.read(board, newest=1)).values()
    readings = [now for s in each for span, now in s.shown if ever or span.end == s.day]
    setters = {now.lag_since.name for now in readings if now.lag_since}
    return setters | {rated.name for now in readings for rated in (now.open, now.closed)}, setters
