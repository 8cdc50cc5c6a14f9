"""The `schedule` service. Each run is a process of its own, so no failure can end the service."""

import signal
import subprocess
import time
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from queue import Empty, SimpleQueue

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from tracker.errors import BusyError, TrackerError
from tracker.progress import log
from tracker.schedule import cron
from tracker.settings import Settings, load
from tracker.sources import fetched
from tracker.store import database
from tracker.store.queries import Queries

BUSY_WAIT_SECONDS = 30


class CronTrigger(BaseTrigger):  # type: ignore[misc]
    """Replaces APScheduler's trigger, which reads weekday 0 as Monday where cron reads Sunday."""

    def __init__(self, expression: str) -> None:
        self.expression = expression

    def get_next_fire_time(self, previous: datetime | None, now: datetime) -> datetime | None:
        return next(cron.times(self.expression, previous or now), None)


def timetable(settings: Settings, default: str) -> dict[str, list[str]]:
    """Each cron expression, with the sources that it runs."""
    groups = defaultdict(list)
    for name, source in fetched(settings).items():
        if source.is_on(settings):
            has_own = settings.for_source(name).cron
            groups[cron.configured(settings, name) if has_own else default].append(name)
    return groups


def overdue(settings: Settings, groups: dict[str, list[str]], now: datetime) -> list[str]:
    """The sources that have come due since they were last tried, however many times."""
    try:
        with database.reading(settings.database) as connection:
            queries = Queries(connection)
            tried = {name: queries.attempts(name).tried_at for name in fetched(settings)}
    except TrackerError:
        tried = {}  # the run will say what is wrong
    return [
        name
        for expression, names in groups.items()
        for name in names
        if not (last := tried.get(name)) or next(cron.times(expression, last)) <= now
    ]


class Service:
    """Timers only mark sources as due. One loop runs them, so runs neither overlap nor pile up."""

    def __init__(self, settings: Settings, default: str, out: Path | None, quiet: bool) -> None:
        self._settings, self._default = settings, default
        self._groups = timetable(settings, default)
        self._command = cron.command(out) + (["--quiet"] if quiet else [])
        self._due: SimpleQueue[list[str]] = SimpleQueue()

    def run(self) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        late_is_fine = {"coalesce": True, "misfire_grace_time": None}
        timers = BackgroundScheduler(timezone=UTC, job_defaults=late_is_fine)
        try:
            for expression, names in self._groups.items():
                timers.add_job(self._due.put, CronTrigger(expression), [names])
                log.info("schedule: %s at %r (UTC)", ", ".join(names), expression)
            # Timers pause while the machine sleeps, so wake each minute to check the clock.
            timers.add_job(lambda: None, "interval", minutes=1)
            timers.start()
            # With nothing overdue this only builds, as a stop may have cut the last build short.
            self._due.put(overdue(self._settings, self._groups, datetime.now(UTC)))
            while True:
                # On Windows, Ctrl-C cannot end a wait that has no timeout.
                with suppress(Empty):
                    names = self._due.get(timeout=1)
                    while not self._due.empty():
                        names = names + self._due.get()
                    self._update(self.still_wanted(names))
        except KeyboardInterrupt:
            log.info("schedule: stopped")
        finally:
            if timers.running:
                timers.shutdown(wait=False)

    def still_wanted(self, due: list[str]) -> list[str]:
        """Returns the sources to run. config.toml may have lost or gained some since the start."""
        try:
            settings = load()
            groups = timetable(settings, self._default)
        except (TrackerError, OSError):
            return list(dict.fromkeys(due))  # the run will say what is wrong
        timed = set(chain(*self._groups.values()))
        added = set(overdue(settings, groups, datetime.now(UTC))) - timed
        return [name for name in chain(*groups.values()) if name in due or name in added]

    def _update(self, names: list[str]) -> None:
        what = "run" if names else "build"
        log.info("schedule: %s at %s", what, datetime.now(UTC).isoformat(timespec="seconds"))
        command = self._command + ([f"--source={name}" for name in names] or ["--offline"])
        try:
            # On a stop this kills the run, which is safe at any moment.
            while (status := subprocess.call(command)) == BusyError.exit_status:
                time.sleep(BUSY_WAIT_SECONDS)
        except OSError as error:
            log.warning("schedule: the %s could not start: %s", what, error)
        else:
            say = log.warning if status else log.info
            say("schedule: the %s ended with status %d", what, status)
