"""Gathers the records that `export` writes."""

from dataclasses import dataclass

from tracker.analysis.series import Series
from tracker.analysis.views import EVERY_MODEL
from tracker.domain import Model, StoredBoard
from tracker.figures.dataset import Dataset
from tracker.figures.events import Event, events
from tracker.figures.notices import Notices
from tracker.figures.views import PUBLISHED_VIEWS


@dataclass(frozen=True)
class Exported:
    series: list[Series]
    models: list[Model]
    boards: list[StoredBoard]
    catalog_hashes: dict[str, str]
    events: list[Event]
    notices: Notices


def exported(data: Dataset) -> Exported:
    boards = data.boards.values()
    return Exported(
        series=[
            data.gaps.series(board, view)
            for board in boards
            for view in (PUBLISHED_VIEWS if board.headline else [EVERY_MODEL])
        ],
        models=data.catalogs.main.models(),
        boards=list(data.boards.stored.values()),
        catalog_hashes={board.name: data.gaps.catalog_hash(board) for board in boards},
        events=events(data.featured, data.gaps, data.histories),
        notices=data.notices,
    )
