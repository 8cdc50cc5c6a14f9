"""Takes one download through the guards and the trial, into the archive and the database."""

from dataclasses import dataclass

from sqlmodel import Session

from tracker.errors import SourceError
from tracker.ingest import guards, holding, impossible, rows, states
from tracker.ingest.docket import Docket
from tracker.ingest.trial import Trial
from tracker.progress import log
from tracker.settings import Settings
from tracker.sources.base import Download, Remote, Source
from tracker.store import archive, ledger
from tracker.store.tables import Fetch, File


@dataclass
class Intake:
    settings: Settings
    source: Source
    session: Session
    now: str
    accept: bool
    changed: int = 0

    def take(self, file: File, remote: Remote, download: Download) -> None:
        raw, checksum = self.settings.raw, archive.checksum(download.pages)
        self.session.flush()
        last = next(reversed(ledger.fetches(self.session, file)), None)
        if checksum == file.checksum or (
            last and file.checksum and archive.same_members(raw, last.archived, download.pages)
        ):
            file.checksum, file.etag = checksum, download.etag
            return
        tables = rows.parse(self.source, download)
        verdict = guards.judge(tables, self.source, file.profiles, self.accept)
        # A source's first files have no last good figures to be set beside.
        is_known = bool(last) or ledger.has_succeeded(self.session, self.source.name)
        if not (last and last.checksum == checksum):
            last = Fetch(
                file_id=file.id,
                url=remote.urls[0],
                fetched_at=self.now,
                day=download.day,
                checksum=checksum,
            )
        last.archived = archive.keep(raw, self.source.name, download.pages, checksum)
        last.refused_parts = list(verdict.refused)
        self.session.add(last)
        self._store(file, last, verdict, Docket(self.session, file, self.now), is_known)
        file.skipped = verdict.skipped
        # While a part stays refused the file is never "unchanged", so the refusal is not forgotten.
        file.checksum, file.etag = ("", "") if verdict.refused else (checksum, download.etag)
        self.session.commit()
        if verdict.refused:
            raise SourceError(verdict.reason)

    def take_again(self, file: File, fetch: Fetch, docket: Docket) -> None:
        """A download from which something was held back."""
        download = Download(file.name, archive.read(self.settings.raw, fetch.archived), fetch.day)
        tables = rows.parse(self.source, download)
        tables = [table for table in tables if table.part.name not in fetch.refused_parts]
        self._store(file, fetch, guards.judge(tables, self.source, {}, accept=True), docket)
        self.session.commit()

    def _store(
        self,
        file: File,
        fetch: Fetch,
        verdict: guards.Verdict,
        docket: Docket,
        examine: bool = True,
    ) -> None:
        digest = file.digest
        with states.committed(self.settings, self.session) as before:
            trial = Trial(
                self.session, file, fetch, verdict.accepted, before, docket, self.settings
            )
            added = trial.run(examine and not self.accept)
        held = holding.held_parts(fetch)
        held_boards = [
            b.name for t in verdict.accepted if t.part.name in held for b in t.part.boards
        ]
        if self.accept:
            docket.accept()
        else:
            docket.record(trial.findings.values(), held_boards, is_whole=bool(held))
        file.profiles = holding.profiles(file, fetch, verdict.profiles)
        impossible.note(self.settings, self.source, file, verdict.accepted)
        if file.digest != digest:
            file.changed_at, file.changed_day = self.now, fetch.day
            self.changed += 1
            count = sum(table.rows.height for table in verdict.accepted)
            outcome = f"{count:,} rows read" + (f", new snapshots: {added:,}" if added else "")
            said = outcome if count else "; ".join(verdict.skipped).removeprefix(f"{file.name}: ")
            log.info("%s: %s: %s", self.source.name, file.name, said)
