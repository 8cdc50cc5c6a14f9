"""Fetches the sources, stores what is new, and notes how each one went."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tracker import clock
from tracker.domain import Failure
from tracker.ingest import copies, failures, hub_requests
from tracker.ingest.downloads import Known, Served, download_all
from tracker.ingest.intake import Intake
from tracker.ingest.loading import Examine
from tracker.ingest.run import Run
from tracker.progress import log, track
from tracker.sources import hub
from tracker.sources.base import Source
from tracker.store import ledger


def fetch_all(
    run: Run, sources: Sequence[Source], examine: Examine, to_ask: hub_requests.ToAsk
) -> None:
    """Leaves each source's problems in `run`. One that fails holds up no other."""
    for source in sources:
        copies.read_after_upgrade(run.session, run.settings, source)
    first = sorted((s for s in sources if not s.follows), key=lambda source: not source.leads)
    known = {source.name: dict(_known(run, source)) for source in first}
    run.session.commit()  # so that no transaction is open during a download
    for gave in download_all(run.settings, first, known):
        run.note_reply(gave.replied_on)
        intake = Intake(run, gave.source, examine)
        _note_attempt(intake, _store(intake, gave), gave.problem)
    have_all_failed = bool(first) and all(run.problems.values())
    for source in (source for source in sources if source.follows and not have_all_failed):
        intake = Intake(run, source, examine)
        failed = hub_requests.ask(intake, to_ask)
        _note_attempt(intake, {hub.FILE: failed}, failed[0].text if failed else "")
    for name in (source.name for source in sources if run.problems.get(source.name)):
        log.warning("%s: failed: %s", name, "; ".join(run.problems[name]))
    if clock.is_far_ahead(run.newest_reply):
        log.warning(
            "Check this machine's clock: it is over a year ahead of the newest reply, of %s. "
            "While it is, no edition is made, and no doubt ends by time.",
            run.newest_reply,
        )


def _known(run: Run, source: Source) -> Iterator[tuple[str, Known]]:
    """The files that are stored. One whose newest copy was deleted is forgotten, to come again."""
    for name, file in ledger.files(run.session, source.name).items():
        pages = [page for f in ledger.fetches(run.session, file)[-1:] for page in f.archived]
        if not all((run.settings.raw / page).exists() for page in pages):
            file.checksum = file.etag = ""
        yield name, Known(file.checksum, file.etag)


def _store(intake: Intake, gave: Served) -> dict[str, list[Failure]]:
    """Returns the failures of each file that was expected, which most often are none."""
    files = ledger.files(intake.run.session, gave.source.name)
    listed = [remote.name for remote in gave.listed or ()]
    # A file that never gave a row is no loss.
    expected = {*gave.source.required, *(name for name, file in files.items() if file.profiles)}
    # An empty list is an outage, which says nothing about any file.
    missing = Failure("missing" if listed else "unreachable", "missing from the file list")
    untried = Failure("unreachable", gave.problem)
    found: dict[str, list[Failure]] = {name: [] for name in files}
    for name in sorted({*expected, *listed}):
        found[name] = [untried if name in listed or gave.listed is None else missing]
    for _ in track(range(len(gave.outcomes)), gave.source.name):
        remote, download, problem = gave.outcomes.popleft()  # a large file is let go once stored
        unreachable = [Failure("unreachable", problem)]
        found[remote.name] = unreachable if problem else intake.take(remote, download)
    return found


def _note_attempt(
    intake: Intake,
    found: Mapping[str, list[Failure]],
    of_source: str = "",
) -> None:
    """`of_source` is a problem that no one file is to blame for."""
    run, source = intake.run, intake.source
    files_by_problem: dict[str, list[str]] = defaultdict(list)
    for name, own in found.items():
        for problem in failures.note(run, source, intake.file(name), own):
            files_by_problem[problem].append(name)
    problems = [
        problem if problem == of_source else f"{', '.join(files)}: {problem}"
        for problem, files in files_by_problem.items()
    ]
    if of_source and not any(found.values()):
        problems.append(of_source)
    run.problems[source.name] = problems
    ledger.note_attempt(run.session, source.name, run.now, problems, run.newest_reply)
    run.session.commit()
    if not (any(found.values()) or problems or intake.has_changed):
        log.info("%s: nothing new", source.name)
