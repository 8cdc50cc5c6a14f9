"""Loads one file. A fetch, a second reading, a rebuild and an import all come through here."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

import polars as pl
from sqlmodel import Session

from tracker.domain import Failure
from tracker.ingest import guards, impossible
from tracker.ingest.rows import Table
from tracker.ingest.writing import write
from tracker.progress import log
from tracker.settings import Settings
from tracker.sources.base import Source
from tracker.store import ledger, withdrawals
from tracker.store.tables import Fetch, File

# Sees what passed the guards before it is stored, and says whether it may be.
Examine = Callable[[File, Fetch, guards.Verdict], bool]


class Checks(NamedTuple):
    """What a download must pass, before it may change the stored figures."""

    now: str
    is_real: Callable[[Failure], bool]  # whether a loss against the last good copy gets in
    examine: Examine


class Loaded(NamedTuple):
    snapshots: int  # that were added
    has_changed: bool
    refusals: list[Failure]  # of the parts that are judged alone


def load(
    session: Session,
    settings: Settings,
    source: Source,
    fetch: Fetch,
    tables: Sequence[Table],
    checks: Checks | None = None,
) -> Loaded:
    """Guards and stores the tables, in the caller's transaction. Raises if they are refused whole.

    An import needs no `checks`, nor does a copy that has passed them once. Such tables are stored
    unless they are empty.
    """
    session.flush()  # a new fetch needs its id
    file = session.get_one(File, fetch.file_id)
    last_good, digest = file.profiles if checks else {}, file.digest
    is_real = checks.is_real if checks else lambda _: False
    verdict = guards.judge(tables, source, last_good, is_real)
    if checks and not checks.examine(file, fetch, verdict):
        fetch.refused_parts = [table.part.name for table in tables]
        return Loaded(0, False, verdict.refused)
    fetch.refused_parts = [*fetch.refused_parts, *(failure.part for failure in verdict.refused)]
    kept = verdict.accepted
    for table in kept:
        if "day" in table.part.needed and table.part.has_every_day:
            withdrawals.withdraw(session, fetch, _days(table), many=bool(checks))
    added = write(session, file, fetch, kept) if kept or not fetch.refused_parts else 0
    if fetch is ledger.fetches(session, file)[-1]:
        file.profiles = verdict.profiles if checks else file.profiles | verdict.profiles
        file.skipped = verdict.skipped
        impossible.note(settings, file, kept)
    # Only the source can make its data new. A mended parser cannot.
    if checks and file.digest != digest:
        file.changed_at, file.changed_day = checks.now, fetch.day
        log.info("%s: %s: %s", source.name, file.name, _outcome(file, verdict, added))
    return Loaded(added, file.digest != digest, verdict.refused)


def _days(table: Table) -> dict[str, set[date]]:
    boards = table.rows.group_by("board").agg(pl.col("day").unique())
    return {board: set(map(date.fromisoformat, days)) for board, days in boards.iter_rows()}


def _outcome(file: File, verdict: guards.Verdict, added: int) -> str:
    if count := sum(table.rows.height for table in verdict.accepted):
        return f"{count:,} rows read" + (f", new snapshots: {added:,}" if added else "")
    return "; ".join(verdict.skipped).removeprefix(f"{file.name}: ")
