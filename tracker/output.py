"""Prints results on stdout, as text, as a table or as JSON."""

import json
from collections.abc import Iterable, Sequence

from tracker.progress import printable


def say(text: str = "") -> None:
    print(printable(text))


def print_json(content: object) -> None:
    print(json.dumps(content, indent=2, default=lambda value: value.isoformat()))


def print_table(rows: Iterable[Sequence[object]], indent: str = "") -> None:
    cells = [["-" if cell in (None, "") else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say(indent + "  ".join(map(str.ljust, row, widths)).rstrip())
