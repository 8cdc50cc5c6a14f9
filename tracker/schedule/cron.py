"""Checks and evaluates cron expressions as cron does, in UTC, and builds the crontab line."""

import re
import shlex
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from cronsim import CronSim, CronSimError

from tracker.errors import UsageError
from tracker.settings import PREFIX, SECRETS, Settings, variables

FIELDS = ("minute", "hour", "day-of-month", "month", "day-of-week")
# cronsim also takes L, W and #, which cron does not.
FIELD = re.compile(r"([0-9*,/-]|[A-Za-z]{3})+")
SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


def checked(expression: str) -> str:
    fields = SHORTHANDS.get(expression.strip(), expression).split()
    if len(fields) != len(FIELDS):
        raise UsageError(
            f"The cron expression {expression!r} needs five fields: {' '.join(FIELDS)}."
        )
    try:
        for name, field in zip(FIELDS, fields, strict=True):
            if not FIELD.fullmatch(field):
                raise CronSimError(name)
        next(CronSim(" ".join(fields), datetime.now(UTC)))
    except CronSimError as error:
        bad = str(error).removeprefix("Bad ")
        value = f" {fields[FIELDS.index(bad)]!r}" if bad in FIELDS else ""
        raise UsageError(
            f"The cron expression {expression!r} has a bad {bad} field{value}."
        ) from None
    except StopIteration:
        raise UsageError(f"The cron expression {expression!r} never comes due.") from None
    return " ".join(fields)


def configured(settings: Settings, source: str | None = None) -> str:
    """Returns the checked cron expression from the settings, or that of one source."""
    try:
        return checked(settings.for_source(source).cron if source else settings.cron)
    except UsageError as error:
        where = settings.where("sources", source, "cron") if source else settings.where("cron")
        raise UsageError(f"{where}: {error}") from None


def times(expression: str, after: datetime) -> Iterator[datetime]:
    return CronSim(checked(expression), after.astimezone(UTC))


def command(out: Path | None) -> list[str]:
    # -P, or a folder named `tracker` in the working directory would be imported in our place.
    return [sys.executable, "-P", "-m", "tracker", "update", *(["--out", str(out)] if out else [])]


def crontab_line(settings: Settings, expression: str, out: Path | None) -> str:
    """Builds a line to paste into a crontab. It omits secrets, since cron logs its commands."""
    given = {"home": str(settings.home)} | variables()
    words = [
        f"{PREFIX}{key.upper()}={_quoted(value)}"
        for key, value in given.items()
        if key not in (*SECRETS, "cron")
    ]
    return " ".join([checked(expression), *words, *map(_quoted, command(out)), "--quiet"])


def _quoted(word: str) -> str:
    if "\n" in word:
        raise UsageError(f"A crontab cannot hold the line break in {word!r}. Rename it.")
    # Cron ends a command at a bare %. Outside the quotes, \% is right for cron and for a shell.
    return r"\%".join(shlex.quote(piece) if piece else "" for piece in word.split("%"))
