"""Downloads the files of all sources at once, in a thread for each, and retries passing faults."""

import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from multiprocessing.pool import ThreadPool
from threading import Event
from typing import NamedTuple

from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

from tracker.errors import SourceError, UnreachableError
from tracker.ingest.http import Client, OutageError, PassingError
from tracker.settings import Settings
from tracker.sources.base import Download, Remote, Source

BACKOFF = wait_exponential(0.5, max=16)
MAX_ASKED_SECONDS = 300
ATTEMPTS = 4
OUTAGE_ATTEMPTS = 10  # which span 80 s
FEW_ATTEMPTS = 2


class Known(NamedTuple):
    """The copy of a file that is stored already."""

    checksum: str = ""
    etag: str = ""


class Outcome(NamedTuple):
    remote: Remote
    download: Download | None = None  # None if the file is unchanged, or has a problem
    problem: str = ""


@dataclass
class Served:
    """What one source gave."""

    source: Source
    listed: Sequence[Remote] | None = None  # None if its files could not be listed
    outcomes: deque[Outcome] = field(default_factory=deque)
    problem: str = ""  # one that kept its other files from being tried
    replied_on: date | None = None


def download_all(
    settings: Settings, sources: Sequence[Source], known: Mapping[str, Mapping[str, Known]]
) -> Iterator[Served]:
    """Yields what each source gave, in order. One that had to wait for a retry goes last.

    `known` is by source, and then by file.
    """
    # Unlike an executor's, this pool's threads do not keep an interrupted run from ending.
    with ThreadPool(len(sources) or 1) as pool:
        downloaders = [Downloader(settings, source) for source in sources]
        jobs = [pool.apply_async(d.run, [known[d.source.name]]) for d in downloaders]
        late = []
        for downloader, job in zip(downloaders, jobs, strict=True):
            while not (job.ready() or downloader.has_waited.is_set()):
                job.wait(0.05)
            if downloader.has_waited.is_set():
                late.append(job)
            else:
                yield job.get()
        yield from (job.get() for job in late)


class Downloader:
    """One source's downloads in one run."""

    def __init__(self, settings: Settings, source: Source) -> None:
        self.source, self.has_waited = source, Event()
        self.client, self._deadline_seconds = Client(settings), settings.download_seconds
        self._outage_attempts = OUTAGE_ATTEMPTS

    def run(self, known: Mapping[str, Known]) -> Served:
        served = Served(self.source)
        with self.client:
            try:
                served.listed = self.source.files(self.download)
                for remote in served.listed:
                    served.outcomes.append(self._outcome(remote, known.get(remote.name, Known())))
            except SourceError as error:
                served.problem = str(error)
        served.replied_on = self.client.replied_on
        return served

    def _outcome(self, remote: Remote, known: Known) -> Outcome:
        if remote.sha256 and ",".join(remote.sha256) == known.checksum:
            return Outcome(remote)
        try:
            download = self.download(remote, known.etag)
        except UnreachableError:
            raise
        except SourceError as error:
            return Outcome(remote, problem=str(error))
        return Outcome(remote, download if download.pages else None)

    def download(self, remote: Remote, etag: str = "") -> Download:
        """Downloads one file. A retry covers all of it, so a body that was cut short counts too."""
        end, failures = time.monotonic() + self._deadline_seconds, []

        def note(state: RetryCallState) -> None:
            failures.append(_error(state))
            self.has_waited.set()

        retrying = Retrying(
            retry=retry_if_exception_type(PassingError),
            wait=self._wait,
            stop=self._is_last,
            before_sleep=note,
            reraise=True,
        )
        try:
            return retrying(
                lambda: self.client.download(self.source, remote, etag, end - time.monotonic())
            )
        except OutageError:
            self._outage_attempts = FEW_ATTEMPTS  # a source of many files is waited for once
            raise
        except TimeoutError:
            cause = f"{failures[-1]}; " if failures else ""
            raise SourceError(
                f"{cause}not done within {self._deadline_seconds:g} s (GAPTRACKER_DOWNLOAD_SECONDS)"
            ) from None

    def _wait(self, state: RetryCallState) -> float:
        """The seconds to wait: what the host asks, or else a doubling that fits the deadline."""
        error, left = _error(state), self._seconds_left(state)
        if error.asked_seconds > MAX_ASKED_SECONDS or error.asked_seconds >= left > 0:
            raise UnreachableError(f"{error}, and asks for a {error.asked_seconds:.0f} s wait")
        return max(error.asked_seconds, min(BACKOFF(state), left / 2))

    def _is_last(self, state: RetryCallState) -> bool:
        error = _error(state)
        if isinstance(error, UnreachableError):
            allowed = FEW_ATTEMPTS  # "no network" should be said within seconds
        else:
            allowed = self._outage_attempts if isinstance(error, OutageError) else ATTEMPTS
        return state.attempt_number >= allowed or self._seconds_left(state) < BACKOFF.multiplier

    def _seconds_left(self, state: RetryCallState) -> float:
        return self._deadline_seconds - (state.seconds_since_start or 0)


def _error(state: RetryCallState) -> PassingError:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, PassingError)
    return error
