"""One run of fetching: its session, its clock, and how each source fared."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta

from sqlmodel import Session

from tracker import clock
from tracker.settings import Settings
from tracker.store import database, ledger


@dataclass
class Run:
    settings: Settings
    session: Session
    accept: bool  # the operator lets in what `status` showed before this run
    now: str
    newest_reply: date | None
    problems: dict[str, list[str]] = field(default_factory=dict)  # of each source that was tried
    accepted: set[int] = field(default_factory=set)  # doubts, by id
    served: set[int] = field(default_factory=set)  # the files that got in, or were unchanged

    def note_reply(self, day: date | None) -> None:
        self.newest_reply = max(filter(None, [self.newest_reply, day]), default=None)

    def since(self, before: str = "") -> str:
        """When something began that holds in this run. A start in the future was a wrong clock."""
        return min(before or self.now, self.now)

    def has_stood(self, since: str, wait: timedelta) -> bool:
        # By the day, so that a daily run that starts a second early does not wait another.
        today, first = (date.fromisoformat(time[:10]) for time in (self.now, since))
        return today - first >= wait and not clock.is_far_ahead(self.newest_reply)


@contextmanager
def started(settings: Settings, accept: bool) -> Iterator[Run]:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    with (
        database.writing(settings.database) as engine,
        Session(engine, expire_on_commit=False) as session,
    ):
        yield Run(settings, session, accept, now, ledger.newest_reply(session))
