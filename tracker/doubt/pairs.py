"""Sets each row of a board's new snapshot beside its former self, on one scale."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import median
from typing import NamedTuple

import polars as pl

from tracker.analysis import breaks
from tracker.domain import ELO, PERCENT, Board, Entry, Listing
from tracker.store.queries import Queries

# What a refit may add to the half of a score's interval. Arena's leaders have moved by up to 25
# points beyond it in two months, and Epoch's by none. A benchmark's reruns differ by a few points.
DRIFT = {ELO: 25, PERCENT: 5}
OTHER_DRIFT = 0.02  # of the median score


class Row(NamedTuple):
    listing: Listing
    score: float
    low: float | None
    high: float | None

    @property
    def name(self) -> str:
        return self.listing.name

    @property
    def margin(self) -> float:
        return 0 if self.low is None or self.high is None else (self.high - self.low) / 2


Rows = Sequence[Row]
Key = Callable[[str], str]
Past = Callable[[], Rows]  # read only if there is a newcomer


def stored_rows(queries: Queries, board: Board, entries: Iterable[Entry]) -> list[Row]:
    listings = queries.listings(board.source)
    return [Row(listings[id_], score, low, high) for id_, score, low, high, _ in entries]


def served_rows(frame: pl.DataFrame) -> list[Row]:
    own = [name for name in Listing._fields if name in frame.columns]
    return [
        Row(Listing(**dict(zip(own, texts, strict=True))), score, low, high)
        for score, low, high, *texts in frame.select("score", "low", "high", *own).iter_rows()
    ]


class Pairs:
    """Rows pair by name, or else by the model's `key`, or with a `past` row of their name."""

    def __init__(self, board: Board, old: Rows, new: Rows, key: Key, past: Past) -> None:
        self.old, self.new = old, new
        self.pairs, self.come = _paired(old, new, lambda row: row.listing[:2])
        names = {row.name for row in new}
        self.gone = [row for row in old if row.name not in names]
        if self.gone and self.come:
            renamed, self.come = _paired(self.gone, self.come, lambda row: key(row.name))
            self.pairs += renamed
            self.gone = [row for row in self.gone if all(row.name != o.name for o, _ in renamed)]
        scores = [(one.score, other.score) for one, other in self.pairs]
        if self.come:
            returned, self.come = _paired(past(), self.come, lambda row: row.listing[:2])
            self.pairs += returned
        # Whether the table was worked out anew, and not changed in a cell or two.
        self.is_refit = sum(one != other for one, other in scores) * 2 > len(scores)
        middle = median(abs(row.score) for row in old)
        self.is_rescaled = breaks.of_scores(board, scores, middle) == "scale"
        self._stretch = breaks.stretch(scores) if self.is_rescaled else 1
        self._drift = DRIFT.get(board.unit, OTHER_DRIFT * middle)
        # The middle of the models that both snapshots rate, before and after.
        self.was = self.now = 0.0
        if len(scores) >= breaks.MIN_MODELS:
            self.was = median(one for one, _ in scores)
            self.now = median(other - (one - self.was) * self._stretch for one, other in scores)

    def expected(self, old: Row) -> float:
        return self.now + (old.score - self.was) * self._stretch

    def slack(self, old: Row) -> float:
        """How far a score may move for ordinary reasons."""
        slack = old.margin + self._drift if self.is_refit else max(old.margin, self._drift)
        return slack * abs(self._stretch)


def _paired(
    old: Rows, new: Rows, by: Callable[[Row], object]
) -> tuple[list[tuple[Row, Row]], Rows]:
    """Each new row with the nearest old one that is alike, and then the new rows that have none."""
    alike = defaultdict(list)
    for row in old:
        alike[by(row)].append(row)
    pairs = [
        (min(alike[by(row)], key=lambda former: abs(former.score - row.score)), row)
        for row in new
        if by(row) in alike
    ]
    return pairs, [row for row in new if by(row) not in alike]
