"""Downloads each source's files, and notes how it went."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlmodel import Session

from tracker.errors import SourceError, UnreachableError
from tracker.ingest import doubts, guards, hub_requests, reread
from tracker.ingest.http import Client
from tracker.ingest.intake import Intake
from tracker.ingest.retries import Later, Retries
from tracker.progress import log, track
from tracker.settings import Settings
from tracker.sources.base import Remote, Source
from tracker.store import archive, database, ledger, upkeep
from tracker.store.tables import File


def fetch(
    settings: Settings,
    sources: Sequence[Source],
    accept: bool = False,
) -> list[str]:
    """Returns the sources that failed or are in doubt. The others finish regardless."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    with (
        database.writing(settings.database) as engine,
        Session(engine, expire_on_commit=False) as session,
        Client(settings) as client,
    ):
        upkeep.mend_future_days(session, datetime.now(UTC).date())
        for source in sources:
            reread.if_parser_changed(settings, session, source)
        runs = [
            _Run(
                settings=settings,
                source=source,
                session=session,
                retries=Retries(client, source, settings.download_seconds),
                intake=Intake(settings, source, session, now, accept),
            )
            for source in sources
        ]
        first = [run for run in runs if not run.source.follows]
        first.sort(key=lambda run: not run.source.leads)
        _take_turns(first)
        if not (first and all(run.files_by_problem for run in first)):
            _take_turns([run for run in runs if run.source.follows])
        for run in (run for run in runs if run.problems):
            log.warning("%s: failed: %s", run.source.name, "; ".join(run.problems))
        served = {run.source.name: run.served for run in runs}
        waiting = doubts.settle(settings, session, now, served, accept)
        upkeep.thin(session, settings.raw, {s.name: s.keeps_history for s in sources})
    return [run.source.name for run in runs if run.files_by_problem or run.source.name in waiting]


def _take_turns(runs: list["_Run"]) -> None:
    """While one source waits for its next attempt, the others go on."""
    due = dict.fromkeys(runs, time.monotonic())
    while due:
        run = min(due, key=due.__getitem__)
        time.sleep(max(0, due.pop(run) - time.monotonic()))
        try:
            run.advance()
        except Later as later:
            due[run] = time.monotonic() + later.seconds
        else:
            run.finish()


@dataclass(eq=False)
class _Run:
    settings: Settings
    source: Source
    session: Session
    retries: Retries
    intake: Intake
    pending: list[Remote] | None = None  # None until the files are listed
    files_by_problem: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    served: set[str] = field(default_factory=set)

    def advance(self) -> None:
        """After a `Later`, the next call goes on from the same file."""
        try:
            if self.source.follows:
                hub_requests.ask(self.settings, self.retries.client, self.session, self.intake)
                return
            if self.pending is None:
                self.pending = list(self.source.files(self.retries.download))
                if missing := self._missing(self.pending):
                    self.files_by_problem[f"missing from the file list ({guards.ACCEPT})"] = missing
            for remote in track(list(self.pending), self.source.name):
                try:
                    self._file(remote)
                    self.served.add(remote.name)
                except UnreachableError:
                    raise
                except SourceError as error:
                    self.files_by_problem[str(error)].append(remote.name)
                finally:
                    self.session.rollback()
                self.pending.remove(remote)
        except SourceError as error:
            self.files_by_problem.setdefault(str(error), [])

    @property
    def problems(self) -> list[str]:
        return [
            f"{', '.join(files)}: {problem}" if files else problem
            for problem, files in self.files_by_problem.items()
        ]

    def finish(self) -> None:
        ledger.note_attempt(self.session, self.source.name, self.intake.now, self.problems)
        self.session.commit()
        if not (self.problems or self.intake.changed):
            log.info("%s: nothing new", self.source.name)

    def _missing(self, remotes: Sequence[Remote]) -> list[str]:
        listed = {remote.name for remote in remotes}
        known = ledger.files(self.session, self.source.name)
        for name in (
            {*self.source.required, *known} - listed if self.intake.accept and listed else ()
        ):
            known.setdefault(name, File(source=self.source.name, name=name)).retired = True
            self.session.add(known[name])
        self.session.commit()
        # A file that never gave a row is no loss.
        expected = {*self.source.required, *(n for n, f in known.items() if f.profiles)}
        return sorted(expected - listed - {name for name, file in known.items() if file.retired})

    def _has_copy(self, file: File) -> bool:
        newest = ledger.fetches(self.session, file)[-1:]
        return all((self.settings.raw / name).exists() for f in newest for name in f.archived)

    def _file(self, remote: Remote) -> None:
        file = ledger.files(self.session, self.source.name).get(remote.name)
        parser = reread.parser_version(self.source)
        file = file or File(source=self.source.name, name=remote.name, parser=parser)
        if not self._has_copy(file):
            file.checksum = file.etag = ""
        self.session.commit()  # so that no transaction is open during a download
        file.retired = False
        self.session.add(file)
        if not (remote.sha256 and ",".join(remote.sha256) == file.checksum):
            download = self.retries.download(remote, file.etag)
            if download.pages:
                try:
                    self.intake.take(file, remote, download)
                except SourceError as error:
                    raw, source = self.settings.raw, self.source.name
                    kept = archive.set_refused(raw, source, remote.name, download.pages)
                    where = kept.relative_to(self.settings.home).as_posix()
                    raise SourceError(f"refused: {error} (kept in {where})") from None
                if self.source.keeps_history:  # such a file is large, and the mended one has it all
                    archive.set_refused(self.settings.raw, self.source.name, remote.name, [])
        self.session.commit()
