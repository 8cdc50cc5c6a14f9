"""Works out why a table has several rows for one model: variants, tasks, questions or repeats."""

import re
from collections import defaultdict
from dataclasses import replace
from statistics import fmean, stdev

from tracker.errors import InputError
from tracker.importer.readers.cells import comma_list, quote
from tracker.importer.readers.columns import Columns, words
from tracker.importer.records import Options, Result

REPEAT = re.compile(r"(run|seed|trial|repeat|repetition|attempt|epoch|iteration)( .*)?")
PART_OF_NAME = re.compile(r"(model )?(size|params|parameters|version|revision|checkpoint)( b)?")


def explain(columns: Columns, options: Options) -> None:
    """Sets the roles that depend on the rows. Refuses repeats that an unused column explains."""
    roles = columns.roles

    def distinct(*places: int) -> int:
        return len({tuple(row.cells[place].casefold() for place in places) for row in columns.body})

    def key() -> list[int]:
        return [i for role in ("model", "variant", "task") for i in roles.get(role, ())]

    for place in roles.pop("topic", ()):
        if distinct(*roles["model"], place) > distinct(*roles["model"]):
            roles.setdefault("task", []).append(place)
    tasks = [place for place in roles.get("task", ()) if any(columns.texts(place))]
    roles["task"] = tasks + [place for place in roles.get("metric", ()) if distinct(place) > 1]
    # A plain "id" may just number the rows.
    questions = [
        place
        for place in roles.pop("question", ())
        if words(columns.header[place]) not in ("id", "idx") or _shared(columns, place)
    ]
    right_or_wrong = all(map(columns.ticked, roles["score"]))
    dates, rows = roles.get("date", []), len(columns.body)
    one_row_a_task = distinct(*key(), *dates) == rows and distinct(*roles.get("task", ())) > 1
    if right_or_wrong and one_row_a_task and not options.task_column:
        questions += roles.pop("task")
    entries = distinct(*key(), *dates)
    # In a log, each answer may have a time of its own.
    several_questions = distinct(*key(), *questions) > distinct(*key())
    marked = right_or_wrong and distinct(*key()) < rows
    if several_questions or marked or (questions and entries < rows):
        roles["question"] = questions
    elif distinct(*key(), *dates, *roles["score"]) > entries:
        unused = {place: words(header) for place, header in enumerate(columns.free) if header}
        runs = [place for place, name in unused.items() if REPEAT.fullmatch(name)]
        for place, name in unused.items():
            explains = place not in runs and distinct(*key(), *dates, place) == rows
            if explains and (_shared(columns, place) or PART_OF_NAME.fullmatch(name)):
                raise InputError(
                    f"a model has several rows, which differ under {quote(columns.header[place])}; "
                    "say what that is with --task-column, --variant-column or --question-column, "
                    "or give --ignore-column to take the median"
                )
        # Many rows with few values are grades, whose median would hide the differences.
        grades = rows >= 3 * max(entries, distinct(*roles["score"]))
        if grades and not runs and not options.ignore_column:
            roles["question"] = []
    if not roles.get("task"):
        roles.pop("task", None)


def _shared(columns: Columns, place: int) -> bool:
    """Whether a column's values recur across models, as tasks do and row numbers do not."""
    (model,) = columns.roles["model"]
    pairs = set(zip(columns.texts(model), columns.texts(place), strict=True))
    values = {value for _, value in pairs if value}
    return len(values) > 1 and (
        len(values) < sum(bool(v) for _, v in pairs) or len(dict(pairs)) == 1
    )


def means(rows: list[Result], notes: list[str]) -> list[Result]:
    """Averages rows that each hold one question into one row per entry, task and day."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.entry, row.task, row.day, row.ran[: len("YYYY-MM-DD")]].append(row)
    counts = defaultdict(set)
    found = []
    for first, *others in groups.values():
        scores = [row.score for row in (first, *others)]
        counts[first.task].add(len(scores))
        if others:
            stderr = stdev(scores) / len(scores) ** 0.5
            first = replace(first, score=fmean(scores), stderr=stderr, low=None, high=None)
        found.append(first)
    notes.append("each row is one question, so a score is the mean of a model's rows")
    if len(found) > len({(row.entry, row.task) for row in found}):
        notes.append("each day has its own mean; for one over all, give --ignore-column the dates")
    if uneven := sorted({n for sizes in counts.values() if len(sizes) > 1 for n in sizes}):
        notes.append(f"the models answered different numbers of questions: {comma_list(uneven)}")
    return found
