"""Takes a source's downloads in: each new one is loaded and archived, or kept as refused."""

from dataclasses import dataclass

from sqlmodel import Session

from tracker.errors import SourceError
from tracker.ingest import rows
from tracker.ingest.copies import parser_version
from tracker.ingest.docket import Docket
from tracker.ingest.loading import Checks, load
from tracker.settings import Settings
from tracker.sources.base import Download, Remote, Source
from tracker.store import archive, index, ledger
from tracker.store.tables import Fetch, File


@dataclass
class Intake:
    settings: Settings
    source: Source
    session: Session
    now: str
    accept: bool
    has_changed: bool = False

    def file(self, name: str) -> File:
        """The record of one of the source's files, which is added if it is new."""
        file = ledger.files(self.session, self.source.name).get(name)
        file = file or File(source=self.source.name, name=name, parser=parser_version(self.source))
        self.session.add(file)
        self.session.flush()
        return file

    def take(self, file: File, remote: Remote, download: Download) -> None:
        """Raises if the download, or a part of it, is refused."""
        raw, source = self.settings.raw, self.source
        try:
            self._store(file, remote.urls[0], download)
        except SourceError as error:
            self.session.rollback()
            kept = archive.set_refused(raw, source.name, remote.name, download.pages)
            where = kept.relative_to(self.settings.home).as_posix()
            raise SourceError(f"refused: {error} (kept in {where})") from None
        if source.keeps_history:  # such a file is large, and the mended one has it all
            archive.set_refused(raw, source.name, remote.name, [])

    def _store(self, file: File, url: str, download: Download) -> None:
        session, raw, checksum = self.session, self.settings.raw, archive.checksum(download.pages)
        fetch = next(reversed(ledger.fetches(session, file)), None)
        if checksum == file.checksum or (
            fetch and file.checksum and archive.same_members(raw, fetch.archived, download.pages)
        ):
            file.checksum, file.etag = checksum, download.etag
            session.commit()
            return
        tables = rows.parse(self.source, download)
        is_first = not (fetch or ledger.has_succeeded(session, self.source.name))
        if not (fetch and fetch.checksum == checksum):
            fetch = Fetch(
                file_id=file.id, url=url, fetched_at=self.now, day=download.day, checksum=checksum
            )
            session.add(fetch)
        fetch.refused_parts = []
        checks = Checks(
            self.now, Docket(session, file, self.now), file.profiles, self.accept, is_first
        )
        loaded = load(session, self.settings, self.source, fetch, tables, checks)
        self.has_changed |= loaded.has_changed
        fetch.archived = archive.keep(raw, self.source.name, download.pages, checksum)
        # While a part stays refused the file is never "unchanged", so the refusal is not forgotten.
        file.checksum, file.etag = ("", "") if loaded.refusal else (checksum, download.etag)
        session.commit()
        index.write(session, raw)  # at once, so that a run that is cut short leaves no copy unnamed
        if loaded.refusal:
            raise SourceError(loaded.refusal)
