"""Finds where a board's scores stop being comparable with those before."""

from collections.abc import Sequence
from statistics import median
from typing import Literal

from tracker.domain import ELO, LISTING, SCORE, Board, History, Snapshot

MIN_MODELS = 5
SAME_WAY = 0.8  # the share of models that must move together
ELO_SHIFT = 10  # Arena's re-weighting of votes moved ratings by up to 5, and broke nothing
INDEX_SHIFT = 0.05  # of the median score
STRETCH = 2  # no day of Arena's text and video boards has spread or packed the ratings so much

# A shift of level breaks only the score lines. A change of scale breaks every line.
Break = Literal["", "level", "scale"]


def between(history: History, before: Snapshot, after: Snapshot) -> Break:
    if before.scale and after.scale and before.scale != after.scale:
        return "scale"
    middle = median([entry[SCORE] for entry in before.entries] or [0])
    return of_scores(history.board, _scores(history, before, after), middle)


def of_scores(board: Board, scores: Sequence[tuple[float, float]], middle: float) -> Break:
    """Each pair is a score before and after. `middle` is the median score before."""
    moves = [new - old for old, new in scores]
    if len(moves) < MIN_MODELS:
        return ""
    shift = median(moves)
    is_elo = board.unit == ELO
    limit = ELO_SHIFT if is_elo else INDEX_SHIFT * abs(middle)
    if abs(shift) < limit or sum(move * shift > 0 for move in moves) < SAME_WAY * len(moves):
        return ""
    # Only on an Elo scale do differences keep their meaning when the level moves.
    return "level" if is_elo and 1 / STRETCH < stretch(scores) < STRETCH else "scale"


def stretch(scores: Sequence[tuple[float, float]]) -> float:
    """How much further apart the same models lie. Each pair is a score before and after."""

    def spread(values: list[float]) -> float:
        middle = median(values)
        return median(abs(value - middle) for value in values)

    before = spread([old for old, _ in scores]) if scores else 0
    return spread([new for _, new in scores]) / before if before else 1


def _scores(history: History, before: Snapshot, after: Snapshot) -> list[tuple[float, float]]:
    old = {entry[LISTING]: entry[SCORE] for entry in before.entries}
    both = [(old[e[LISTING]], e[SCORE]) for e in after.entries if e[LISTING] in old]
    if len(both) * 2 >= len(after.entries):
        return both
    # Most names have changed, so go by the models behind them.
    first, second = (
        {history.entrants[entry[LISTING]].model.key: entry[SCORE] for entry in snapshot.entries}
        for snapshot in (before, after)
    )
    return [(first[key], score) for key, score in second.items() if key in first]
