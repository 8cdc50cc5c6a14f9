"""The figures of a board under a view: its series, its leaders and its records."""

from dataclasses import dataclass
from functools import cache

from tracker.analysis.field import Ranking, Rated
from tracker.analysis.records import ClosedRecord, closed_records
from tracker.analysis.series import Series
from tracker.analysis.summary import Summary, summarise
from tracker.analysis.views import EVERY_MODEL, SIDES, View
from tracker.analysis.walk import walk
from tracker.domain import SCORE, Board, History
from tracker.figures.boards import Boards
from tracker.figures.histories import Catalogs, Histories
from tracker.text import digest


@dataclass(frozen=True)
class BoardFigures:
    series: Series
    ranked: dict[str, list[Rated]]  # each side's models on the current day, the best first
    top_score: float
    models: frozenset[str]  # the keys of those that the newest snapshot rates
    records: list[ClosedRecord]  # only of a headline board, with every model counted


def board_figures(history: History, view: View) -> BoardFigures:
    series, ranking, newest = walk(history, view), Ranking(history, view), history.snapshots[-1]
    field = ranking.field(newest, series.day)
    return BoardFigures(
        series=series,
        ranked={side: ranking.leaders(field, role) for side, role in SIDES.items()},
        top_score=max(entry[SCORE] for entry in newest.entries),
        models=history.model_keys(newest),
        records=closed_records(series, ranking)
        if history.board.headline and view == EVERY_MODEL
        else [],
    )


class Gaps:
    """Works out the figures of each board and view once in a run."""

    def __init__(self, histories: Histories, catalogs: Catalogs) -> None:
        self._histories, self._catalogs = histories, catalogs
        self._figures: dict[tuple[Board, View], BoardFigures] = {}
        self._facts: dict[Board, str] = {}
        self._as_text = cache(repr)  # most entrants are on many boards

    def figures(self, board: Board, view: View = EVERY_MODEL) -> BoardFigures:
        if (board, view) not in self._figures:
            history = self._histories.of(board)
            self._figures[board, view] = board_figures(history, view)
            if board not in self._facts:
                self._facts[board] = digest(
                    sorted(set(map(self._as_text, history.entrants.values())))
                )
        return self._figures[board, view]

    def series(self, board: Board, view: View = EVERY_MODEL) -> Series:
        return self.figures(board, view).series

    def catalog_hash(self, *boards: Board) -> str:
        """A hash of every fact about the models that these boards rate."""
        for board in boards:
            if board not in self._facts:
                self.figures(board)
        return digest(self._catalogs.curated.digest, [self._facts[board] for board in boards])[:8]


def summaries(boards: Boards, gaps: Gaps) -> dict[str, Summary]:
    found = {}
    for name, board in boards.items():
        figures, source_day = gaps.figures(board), boards.newest_day_of_source(board)
        found[name] = summarise(figures.series, figures.top_score, figures.models, source_day)
    return found
