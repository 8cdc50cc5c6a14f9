"""The commands for the user's own results."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from tracker.cli.common import load_settings, parse_day
from tracker.errors import UsageError
from tracker.output import say

Column = Annotated[
    str | None, Option(metavar="HEADER", help="If it cannot be told from the header.")
]


def _columns(help: str) -> Any:
    return Option(metavar="HEADER", help=f"{help} May be repeated.")


def _modality(text: str) -> Any:
    from tracker.modalities import known_modality

    try:
        return known_modality(text)
    except ValueError as error:
        raise UsageError(f"--modality {text!r}: {error}.") from None


def import_(
    files: Annotated[
        list[Path],
        Argument(
            metavar="FILE...",
            help="Tables, or the output of lm-evaluation-harness, Inspect or promptfoo: "
            "files, folders, or - for standard input.",
        ),
    ],
    board: Annotated[
        str, Option(metavar="NAME", help="The board to make or add to, as local/NAME.")
    ],
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show what was read, and store nothing.")
    ] = False,
    add: Annotated[
        bool, Option("--add", help="Keep the board's other rows. A tool's files always do.")
    ] = False,
    dates: Annotated[
        Literal["runs", "snapshots"] | None,
        Option(help="With runs, a table becomes one board of each model's latest run."),
    ] = None,
    on: Annotated[
        str | None, Option(metavar="DAY", help="The day of a file with no dates.  [default: today]")
    ] = None,
    unit: Annotated[str | None, Option(help="Such as percent, elo or seconds.")] = None,
    lower_is_better: Annotated[bool | None, Option("--lower-is-better/--higher-is-better")] = None,
    modality: Annotated[
        str | None, Option(help="Such as llm or video.  [default: that of most of its models]")
    ] = None,
    interval_level: Annotated[
        float | None, Option(min=0.5, max=0.999, help="[default: 0.95]")
    ] = None,
    model_column: Column = None,
    score_column: Annotated[list[str] | None, _columns("The score, or a tool's metric.")] = None,
    all_scores: Annotated[
        bool, Option("--all-scores", help="Make a board of every column of scores.")
    ] = False,
    task_column: Annotated[list[str] | None, _columns("Makes a board for each value.")] = None,
    variant_column: Annotated[list[str] | None, _columns("Such as the effort.")] = None,
    question_column: Annotated[list[str] | None, _columns("Its rows are averaged.")] = None,
    ignore_column: Annotated[list[str] | None, _columns("Is not read.")] = None,
    date_column: Column = None,
    released_column: Column = None,
    open_column: Column = None,
    low_column: Column = None,
    high_column: Column = None,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, Option(help="For dates like 03/04/2026.")
    ] = None,
    decimal: Annotated[
        Literal["point", "comma"] | None, Option(help="For numbers like 1,234.")
    ] = None,
    sheet: Annotated[str | None, Option(help="In a workbook with several.")] = None,
    encoding: Annotated[str | None, Option(help="Such as cp1250, if it is not detected.")] = None,
) -> None:
    """Add your own results as a private board."""
    from tracker.importer import storage, summary
    from tracker.importer.plan import board_name, gathered, make_plan
    from tracker.importer.records import Options
    from tracker.store.lock import one_writer

    options = Options(
        model_column=model_column,
        score_column=tuple(score_column or ()),
        all_scores=all_scores,
        task_column=tuple(task_column or ()),
        variant_column=tuple(variant_column or ()),
        question_column=tuple(question_column or ()),
        ignore_column=tuple(ignore_column or ()),
        date_column=date_column,
        released_column=released_column,
        open_column=open_column,
        low_column=low_column,
        high_column=high_column,
        dates=dates,
        date_order=date_order,
        decimal=decimal,
        sheet=sheet,
        encoding=encoding,
        add=add,
        on=None if on is None else parse_day(on),
        unit=unit,
        lower_is_better=lower_is_better,
        modality=None if modality is None else _modality(modality),
        interval_level=interval_level,
    )
    settings, name = load_settings(), board_name(board)
    results, files = gathered(files, options)
    plan = make_plan(settings, name, results, files, options)
    outcome = "Dry run: nothing was stored."
    if not dry_run:
        with one_writer(settings):  # only now, as a refused file must not make a home
            is_new = storage.store(settings, plan)
        outcome = summary.outcome(plan, is_new)
    for line in summary.lines(plan, adds=add or bool(results.tool)):
        say(line)
    say(outcome)


def remove(
    board: Annotated[
        str, Argument(help="A board that you imported, as local/NAME or local/NAME/TASK.")
    ],
) -> None:
    """Remove one of your own boards, with all its days and its task boards."""
    from tracker.importer import storage
    from tracker.importer.plan import board_name
    from tracker.store.lock import one_writer

    if "/" in board and not board.strip().lower().startswith("local/"):
        raise UsageError(f"Only imported boards can be removed, and {board} is not under local/.")
    settings, name = load_settings(), board_name(board, tasks=True)
    with one_writer(settings):
        tasks = [other for other in storage.remove(settings, name) if other != name]
    say(f"Removed {name}" + (f" and its task boards ({len(tasks)})." if tasks else "."))
