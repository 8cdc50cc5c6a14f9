"""The commands that fetch, build, schedule and keep the home."""

from __future__ import annotations

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from tracker import progress
from tracker.cli.common import load_settings
from tracker.errors import SourceError, UsageError
from tracker.output import say
from tracker.progress import log

if TYPE_CHECKING:
    from tracker.settings import Settings
    from tracker.sources.base import Source

Sources = Annotated[
    list[str] | None, Option("--source", metavar="NAME", help="Only this source. Repeatable.")
]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="The site's folder.  [default: site/ in the home]")
]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print nothing when all is well.")]
Cron = Annotated[str | None, Option(metavar="EXPR", help="When to run, as a cron expression.")]


def _chosen(settings: Settings, names: list[str] | None) -> list[Source]:
    from tracker.sources import fetched
    from tracker.text import suggest
    from tracker.tomlfile import dashed

    known, names = fetched(settings), [dashed(name) for name in names or ()]
    for name in names:
        if name not in known:
            raise UsageError(f"There is no source {name!r}. {suggest(name, known)}")
        if why := known[name].why_off(settings):
            log.info("%s: off, as %s", name, why)
    wanted = [known[name] for name in dict.fromkeys(names or known)]
    return [source for source in wanted if source.is_on(settings)]


def update(
    source: Sources = None,
    out: Out = None,
    offline: Annotated[bool, Option("--offline", help="Fetch nothing; only build.")] = False,
    quiet: Quiet = False,
) -> None:
    """Fetch, then build the site. This is what cron runs."""
    from tracker import update as job
    from tracker.website.folder import site_folder

    progress.start(quiet)
    settings = load_settings()
    sources, folder = _chosen(settings, source), site_folder(settings, out)
    failed = []
    if offline:
        job.report(settings, folder)
    else:
        failed = job.update(settings, sources, folder)
    if not quiet:
        say(f"Open {folder / 'index.html'}")
    raise Exit(SourceError.exit_status if failed else 0)


def fetch(
    source: Sources = None,
    accept: Annotated[
        bool, Option("--accept", help="Let in the doubts and losses that `status` shows.")
    ] = False,
    quiet: Quiet = False,
) -> None:
    """Fetch and store, without building the site."""
    from tracker.figures.dataset import check_user_files
    from tracker.store.lock import one_writer
    from tracker.update import fetch

    progress.start(quiet)
    settings = load_settings()
    sources = _chosen(settings, source)
    with one_writer(settings):
        check_user_files(settings)
        failed = fetch(settings, sources, accept)
    raise Exit(SourceError.exit_status if failed else 0)


def report(
    out: Out = None,
    private: Annotated[
        bool, Option("--private", help="Include data that may not be published, in site-private/.")
    ] = False,
    quiet: Quiet = False,
) -> None:
    """Build the site from stored data."""
    from tracker import update as job
    from tracker.website.folder import site_folder

    progress.start(quiet)
    settings = load_settings()
    folder = site_folder(settings, out, private)
    job.report(settings, folder, private)
    if private:
        log.info("site: private. Do not publish it.")
    if not quiet:
        say(f"Open {folder / 'index.html'}")


def schedule(
    cron: Cron = None,
    next_: Annotated[
        int | None,
        Option("--next", metavar="N", min=1, max=10_000, help="Print N run times and exit."),
    ] = None,
    out: Out = None,
    quiet: Quiet = False,
) -> None:
    """Run updates on a timetable, in UTC, until stopped."""
    import heapq
    from itertools import groupby, islice

    from tracker.figures.dataset import check_user_files
    from tracker.schedule import service
    from tracker.schedule.cron import checked, configured, times

    progress.start(quiet)
    settings = load_settings()
    check_user_files(settings)
    default = configured(settings) if cron is None else checked(cron)
    if next_ is None:
        service.Service(settings, default, out and out.expanduser().absolute(), quiet).run()
        return
    expressions = [default] if cron else service.timetable(settings, default)
    merged = heapq.merge(*(times(expression, datetime.now(UTC)) for expression in expressions))
    for moment, _ in islice(groupby(merged), next_):
        say(moment.isoformat())


def cron(cron: Cron = None, out: Out = None) -> None:
    """Print a line to paste into a crontab."""
    import os

    from tracker.figures.dataset import check_user_files
    from tracker.schedule.cron import configured, crontab_line
    from tracker.settings import PREFIX, SECRETS

    settings = load_settings()
    check_user_files(settings)
    expression = configured(settings) if cron is None else cron
    print(crontab_line(settings, expression, out and out.expanduser().absolute()))
    for name in os.environ:
        if name.startswith(PREFIX) and name.endswith(("_API_KEY", *map(str.upper, SECRETS))):
            log.warning("%s is left out, as cron logs its commands. Put it in config.toml.", name)


def backup(
    file: Annotated[
        Path, Argument(help="A .zip or .tar.gz of the home, or a .db of its database.")
    ],
) -> None:
    """Copy the home to a file. It is safe during a run."""
    from tracker.store.backup import backup

    say(f"Saved {backup(load_settings(), file)} to {file}")


def rebuild() -> None:
    """Read the raw archive again, with today's parsers. Nothing is dropped."""
    from tracker.ingest.copies import rebuild
    from tracker.sources import fetched
    from tracker.store.lock import one_writer

    settings = load_settings()
    with one_writer(settings):
        added, problems = rebuild(settings, list(fetched(settings).values()))
    for problem in problems:
        log.warning("%s", problem)
    say(f"Read the raw archive again. New snapshots: {added:,}")
    raise Exit(SourceError.exit_status if problems else 0)
