"""Loads one file. A fetch, a second reading, a rebuild and an import all come through here."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlmodel import Session

from tracker.ingest import guards, holding, impossible, trial
from tracker.ingest.docket import Docket
from tracker.ingest.rows import Table
from tracker.progress import log
from tracker.settings import Settings
from tracker.sources.base import Source
from tracker.store import ledger
from tracker.store.tables import Fetch, File


class Checks(NamedTuple):
    """What a download is compared with, before it may change the stored figures."""

    now: str
    docket: Docket
    last_good: Mapping[str, guards.Profile]
    accept: bool = False  # the operator lets losses and doubts in
    is_first: bool = False  # its source has no figures yet, so none of it can be in doubt


class Loaded(NamedTuple):
    snapshots: int  # that were added
    has_changed: bool
    refusal: str  # of the parts that are judged alone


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
    unless they are empty, without whatever `fetch` says was held back.
    """
    session.flush()  # a new fetch needs its id
    file = session.get_one(File, fetch.file_id)
    last_good, digest = checks.last_good if checks else {}, file.digest
    verdict = guards.judge(tables, source, last_good, accept=bool(checks and checks.accept))
    fetch.refused_parts = [*fetch.refused_parts, *verdict.refused]
    if checks:
        added = trial.store(
            session,
            settings,
            fetch,
            verdict.accepted,
            checks.docket,
            checks.accept,
            checks.is_first,
        )
    else:
        added = holding.store(session, file, fetch, verdict.accepted)
    if fetch is ledger.fetches(session, file)[-1]:
        measured = verdict.profiles if last_good else file.profiles | verdict.profiles
        file.profiles, file.skipped = holding.profiles(file, fetch, measured), verdict.skipped
        impossible.note(settings, source, file, verdict.accepted)
    # Only the source can make its data new. A mended parser cannot.
    if checks and file.digest != digest:
        file.changed_at, file.changed_day = checks.now, fetch.day
        log.info("%s: %s: %s", source.name, file.name, _outcome(file, verdict, added))
    return Loaded(added, file.digest != digest, verdict.reason)


def _outcome(file: File, verdict: guards.Verdict, added: int) -> str:
    if count := sum(table.rows.height for table in verdict.accepted):
        return f"{count:,} rows read" + (f", new snapshots: {added:,}" if added else "")
    return "; ".join(verdict.skipped).removeprefix(f"{file.name}: ")
