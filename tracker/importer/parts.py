"""Boards in the shape that every source gives."""

import io
from collections import defaultdict
from dataclasses import replace
from datetime import date, timedelta

from tracker.importer.boards import arrange
from tracker.importer.readers.files import read
from tracker.importer.records import Options, Timeline
from tracker.sources.base import Part, Row


def parse(data: bytes, file_name: str, board: str, options: Options, day: date) -> list[Part]:
    """One file as `board` and its task boards. `day` dates a file that has no dates."""
    results = read(io.BytesIO(data), file_name, options, day + timedelta(1))
    dated = any(row.day for row in results.rows)
    timelines = arrange(board, results, options, day, {}).values()
    first, *others = [part for timeline in timelines for part in parts_of(timeline, dated)]
    # Nobody watches such a file being read, so what `import` would print goes to `status`.
    return [replace(first, skipped=[*results.warnings, *results.notes]), *others]


def parts_of(timeline: Timeline, dated: bool) -> list[Part]:
    """One for each scale. Unless it is `dated`, a table like the one before is no news."""
    board = timeline.board
    scales: dict[str, list[Row]] = defaultdict(list)
    for day, standing in timeline.days.items():
        for row in standing.rows:
            scales[standing.scale].append(
                {"board": board.name, "day": day, "name": row.model, "variant": row.variant}
                | {"label": row.label, "released": row.released, "listed": row.ran}
                | {"score": row.score, "low": row.low, "high": row.high}
            )
    needed = {"day": "date"} if dated else {}
    return [
        Part(board.name, "entries", rows, [board], needed, scale) for scale, rows in scales.items()
    ]
