"""What the user can tell the reader, and what the reader found."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from tracker.domain import Board
from tracker.errors import InputError
from tracker.settings import ReadOptions


class NoResultsError(InputError):
    """The file is about something else, so a folder may hold it."""


class Options(ReadOptions):
    """With the two flags that only `import` has. Error messages cite each option as its flag."""

    add: bool = False
    on: date | None = None


@dataclass(frozen=True)
class Result:
    model: str
    score: float
    day: date | None = None  # of its snapshot
    released: str = ""  # YYYY-MM or YYYY-MM-DD
    label: str = ""  # "open", "closed" or the name of a licence
    low: float | None = None
    high: float | None = None
    stderr: float | None = None
    variant: str = ""
    task: str = ""
    ran: str = ""  # when it was measured, as ISO text that starts with the day
    unfinished: bool = False

    @property
    def entry(self) -> tuple[str, str]:
        """What a later result must share to take this one's place."""
        return self.model.casefold(), self.variant.casefold()

    @property
    def title(self) -> str:
        return f"{self.model} ({self.variant})" if self.variant else self.model


@dataclass(frozen=True)
class Measure:
    """What one task's scores are."""

    name: str  # a column's header, or a tool's metric
    percent: bool = False
    lower_is_better: bool | None = False  # None: it sounds so, and the user must say
    part_of: str = ""  # the task that sums this one up, and stands for it in the mean
    setup: str = ""  # such as the number of shots


@dataclass(frozen=True)
class Results:
    rows: list[Result]
    measures: dict[str, Measure]  # by task; a file with no tasks has the one task ""
    columns: dict[str, list[str]] = field(default_factory=dict)  # a table's headers, by role
    tool: str = ""  # the one that wrote the file
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Standing(NamedTuple):
    """A board on one day."""

    rows: list[Result]
    scale: str = ""  # a tool's metric, or which tasks a mean is of

    def counted(self) -> dict[tuple[str, str], Result]:
        """Of several rows for one entry, the lower median, as in a reading."""
        entries = defaultdict(list)
        for row in sorted(self.rows, key=lambda row: row.score):
            entries[row.entry].append(row)
        return {entry: rows[(len(rows) - 1) // 2] for entry, rows in entries.items()}


@dataclass(frozen=True)
class Timeline:
    board: Board
    days: dict[date, Standing]

    def on(self, day: date) -> Standing:
        newest = max((earlier for earlier in self.days if earlier <= day), default=day)
        return self.days.get(newest, Standing([]))

    def over(self, older: "Timeline | None") -> "Timeline":
        return Timeline(self.board, older.days | self.days) if older else self


def are_fractions(rows: list[Result]) -> bool:
    return all(0 <= row.score <= 1 for row in rows) and any(row.score % 1 for row in rows)
