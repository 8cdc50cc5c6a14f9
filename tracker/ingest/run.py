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
    is_clock_sound: bool | None = None  # whether no reply was ahead of it; None before the first

    def note_reply(self, day: date | None) -> None:
        if day:
            today = date.fromisoformat(self.now[:10])
            self.newest_reply = max(self.newest_reply or date.min, min(day, today))
            self.is_clock_sound = self.is_clock_sound is not False and (day - today).days <= 1

    def since(self, before: str = "") -> str:
        """When something began that holds in this run. A start in the future was a fast clock."""
        return min(before, self.now) if before and self.is_clock_sound else before or self.now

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
