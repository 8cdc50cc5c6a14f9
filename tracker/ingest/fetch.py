"""Fetches the sources, stores what is new, and notes how each one went."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from sqlmodel import Session

from tracker.errors import SourceError
from tracker.ingest import copies, doubts, guards, hub_requests
from tracker.ingest.downloads import Known, Served, download_all
from tracker.ingest.intake import Intake
from tracker.progress import log, track
from tracker.settings import Settings
from tracker.sources.base import Remote, Source
from tracker.store import database, ledger, upkeep


def fetch(settings: Settings, sources: Sequence[Source], accept: bool = False) -> list[str]:
    """Returns the sources that failed or are in doubt. The others finish regardless."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    problems: dict[str, list[str]] = {source.name: [] for source in sources}
    served: dict[str, set[str]] = {source.name: set() for source in sources}
    with (
        database.writing(settings.database) as engine,
        Session(engine, expire_on_commit=False) as session,
    ):
        for source in sources:
            copies.read_after_upgrade(session, settings, source)
        first = sorted((s for s in sources if not s.follows), key=lambda source: not source.leads)
        known = {source.name: dict(_known(session, settings, source)) for source in first}
        session.commit()  # so that no transaction is open during a download
        for gave in download_all(settings, first, known):
            intake = Intake(settings, gave.source, session, now, accept)
            served[gave.source.name], problems[gave.source.name] = _store(intake, gave)
            _note_attempt(intake, problems[gave.source.name])
        have_all_failed = bool(first) and all(problems[source.name] for source in first)
        for source in (source for source in sources if source.follows and not have_all_failed):
            intake = Intake(settings, source, session, now, accept)
            problems[source.name] = hub_requests.ask(intake)
            _note_attempt(intake, problems[source.name])
        for name in filter(problems.get, problems):
            log.warning("%s: failed: %s", name, "; ".join(problems[name]))
        in_doubt = doubts.settle(settings, session, now, served, accept)
        upkeep.thin(session, settings.raw, {s.name: s.keeps_history for s in sources})
    return [name for name in problems if problems[name] or name in in_doubt]


def _known(session: Session, settings: Settings, source: Source) -> Iterator[tuple[str, Known]]:
    """The files that are stored. One whose newest copy was deleted is forgotten, to come again."""
    for name, file in ledger.files(session, source.name).items():
        pages = [page for fetch in ledger.fetches(session, file)[-1:] for page in fetch.archived]
        if not all((settings.raw / page).exists() for page in pages):
            file.checksum = file.etag = ""
        yield name, Known(file.checksum, file.etag)


def _store(intake: Intake, gave: Served) -> tuple[set[str], list[str]]:
    """Returns the files that were stored or are unchanged, and the problems of the others."""
    good, files_by_problem = set(), defaultdict(list)
    if gave.listed is not None and (missing := _missing(intake, gave.listed)):
        files_by_problem[f"missing from the file list ({guards.ACCEPT})"] = missing
    for _ in track(range(len(gave.outcomes)), gave.source.name):
        remote, download, problem = gave.outcomes.popleft()  # a large file is let go once stored
        if problem:
            files_by_problem[problem].append(remote.name)
            continue
        file = intake.file(remote.name)
        file.retired = False
        try:
            if download:
                intake.take(file, remote, download)
            intake.session.commit()
            good.add(remote.name)
        except SourceError as error:
            files_by_problem[str(error)].append(remote.name)
    problems = [f"{', '.join(files)}: {problem}" for problem, files in files_by_problem.items()]
    return good, [*problems, gave.problem] if gave.problem else problems


def _missing(intake: Intake, remotes: Sequence[Remote]) -> list[str]:
    """The files that a source should list and does not. `--accept` retires them."""
    source, listed = intake.source, {remote.name for remote in remotes}
    if intake.accept and listed:
        for name in sorted({*source.required, *ledger.files(intake.session, source.name)} - listed):
            intake.file(name).retired = True
        intake.session.commit()
    files = ledger.files(intake.session, source.name)
    # A file that never gave a row is no loss.
    expected = {*source.required, *(name for name, file in files.items() if file.profiles)}
    return sorted(expected - listed - {name for name, file in files.items() if file.retired})


def _note_attempt(intake: Intake, problems: list[str]) -> None:
    ledger.note_attempt(intake.session, intake.source.name, intake.now, problems)
    intake.session.commit()
    if not (problems or intake.has_changed):
        log.info("%s: nothing new", intake.source.name)
