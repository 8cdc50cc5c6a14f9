"""The mean over a board's tasks."""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from math import hypot
from statistics import fmean

from tracker.domain import PERCENT, Board
from tracker.importer.readers.cells import listing
from tracker.importer.records import Result, Standing, Timeline, are_fractions
from tracker.sources.formats import hashed


def mean(
    like: Board, tasks: list[Timeline], days: list[date], notes: list[str], whole_days: bool = False
) -> Timeline:
    """With `whole_days`, a day's table is all there is, and no task's scores carry over."""
    tasks = [task for task in tasks if task.on(days[-1]).rows]
    tasks = [task for task in tasks if task.board.in_mean] or tasks
    # Where a hard task's scores are all 0 or 1, or percentages, they tell nothing of its range.
    shares = [t for t in tasks if t.board.unit != PERCENT and are_fractions(t.on(days[-1]).rows)]
    kinds = defaultdict(list)
    for task in tasks:
        small = all(0 <= row.score <= 1 for row in task.on(days[-1]).rows)
        kinds[task.board.unit, task.board.lower_is_better, bool(shares) and small].append(task)
    # Accuracies have no mean with perplexities or seconds. The most usual kind of score has it.
    counted, *others = sorted(
        kinds.values() or [[]],
        key=lambda kind: (-len(kind), kind and kind[0].board.lower_is_better),
    )
    if others:
        left = listing((task.board.name for kind in others for task in kind), 5)
        notes.append(f"the mean leaves out scores of another unit, range or direction: {left}")
    first = counted[0].board if counted else like
    board = replace(
        first, name=like.name, title=like.name.partition("/")[2], parent="", in_mean=True
    )
    found = {}
    for day in days:
        begun = {task.board.name: task for task in counted if min(task.days) <= day}
        standings = [
            task.days.get(day, Standing([])) if whole_days else task.on(day)
            for task in begun.values()
        ]
        rows, lacking = _rows(standings)
        # A mean over other tasks is on another scale.
        scale = hashed("mean", " ".join(sorted(begun)))
        found[day] = Standing(rows, scale)
    if lacking:
        notes.append(f"no mean for lack of a task: {listing(lacking)}")
    return Timeline(board, found)


def _rows(standings: list[Standing]) -> tuple[list[Result], list[str]]:
    """The means, and the entries that lack a task."""
    if len(standings) == 1:
        return standings[0].rows, []
    entries = defaultdict(list)
    for standing in standings:
        for entry, row in standing.counted().items():
            entries[entry].append(row)
    whole = [_of(rows) for rows in entries.values() if len(rows) == len(standings)]
    return whole, [rows[0].title for rows in entries.values() if len(rows) < len(standings)]


def _of(rows: list[Result]) -> Result:
    """The tasks' errors are taken as independent."""
    score = round(fmean(row.score for row in rows), 12)
    widths = [row.high - row.low for row in rows if row.high is not None and row.low is not None]
    half = hypot(*widths) / 2 / len(rows) if len(widths) == len(rows) else None
    return Result(
        model=min(row.model for row in rows),
        variant=min(row.variant for row in rows),
        score=score,
        low=None if half is None else score - half,
        high=None if half is None else score + half,
        label=max(row.label for row in rows),
        released=max(row.released for row in rows),
        ran=max(row.ran for row in rows),
    )
