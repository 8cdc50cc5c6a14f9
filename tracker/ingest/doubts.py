"""Ends the doubts that can end, once every source has had its say, and reports the rest."""

from collections.abc import Collection, Iterator, Mapping

from sqlmodel import Session

from tracker.errors import SourceError
from tracker.figures.dataset import Dataset
from tracker.figures.doubts import waiting
from tracker.ingest import states
from tracker.ingest.copies import archived_tables
from tracker.ingest.docket import Docket
from tracker.ingest.guards import ACCEPT
from tracker.ingest.loading import Checks, load
from tracker.ingest.witnesses import Witnesses
from tracker.progress import log
from tracker.settings import Settings
from tracker.sources import fetched
from tracker.store import ledger
from tracker.store.tables import Fetch, File


def settle(
    settings: Settings,
    session: Session,
    now: str,
    served: Mapping[str, Collection[str]],
    accept: bool,
) -> list[str]:
    """`served` has each source that was asked, with the files that it gave or left unchanged.

    Returns those of them that still have something in doubt.
    """
    sources = fetched(settings)
    for file, fetch in list(_held(session, sources)):
        docket = Docket(session, file, now, is_served=file.name in served.get(file.source, ()))
        is_accepted = accept and file.source in served
        if is_accepted or _may_end(docket, states.uncommitted(settings, session), file.source):
            source, checks = sources[file.source], Checks(now, docket, {}, is_accepted)
            try:
                tables = archived_tables(settings, source, file, fetch)
                load(session, settings, source, fetch, tables, checks)
            except SourceError as error:
                session.rollback()
                file.checksum = file.etag = ""
                log.warning("%s: %s: %s. It will be fetched again.", file.source, file.name, error)
        session.commit()
    data = states.uncommitted(settings, session)
    doubts = [d for d in waiting(data.queries, data.sources, data.boards) if d.source in served]
    for doubt in doubts:
        log.warning("%s: %s: %s", doubt.source, doubt.file, doubt.line)
    if doubts:
        log.warning("`gaptracker status` lists what is in doubt, and %s.", ACCEPT)
    return list(dict.fromkeys(doubt.source for doubt in doubts))


def _held(session: Session, sources: Collection[str]) -> Iterator[tuple[File, Fetch]]:
    for fetch in ledger.newest_fetches(session):
        file = session.get_one(File, fetch.file_id)
        if fetch.held and not file.retired and file.source in sources:
            yield file, fetch


def _may_end(docket: Docket, data: Dataset, source: str) -> bool:
    """Far cheaper than the trial, which has the last word."""
    witnesses = Witnesses(data, source)
    changes = docket.changes
    return not changes or any(docket.is_due(c) or witnesses.confirm(c) for c in changes)
