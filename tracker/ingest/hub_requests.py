"""Asks the Hub about the open models that the other sources rate, a few at a time."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta

from sqlmodel import Session

from tracker.catalog.catalog import Catalog
from tracker.domain import History, Side
from tracker.errors import SourceError, UnreachableError
from tracker.figures.databases import has_facts
from tracker.figures.dataset import opened
from tracker.ingest.http import Client, Reply
from tracker.ingest.intake import Intake
from tracker.progress import log
from tracker.settings import Settings, key_variable
from tracker.sources import hub
from tracker.sources.base import MEGABYTE, Download, Remote
from tracker.store import archive, ledger
from tracker.store.tables import File

MOST_REQUESTS = 100
ASK_AGAIN_AFTER = timedelta(days=7)  # a repository may appear, or have its size corrected
NEW_FOR = timedelta(days=90)
LEADERS = 10  # of each headline board's open models


def ask(intake: Intake) -> list[str]:
    """Returns any problem. Nothing is retried: a failure ends it, and the replies so far stay."""
    try:
        _ask(intake)
    except SourceError as error:
        return [str(error)]
    return []


def _ask(intake: Intake) -> None:
    settings, session = intake.settings, intake.session
    today = datetime.fromisoformat(intake.now).date()
    file = ledger.files(session, hub.SOURCE.name).get(hub.FILE)
    before = _archived(settings, session, file) if file else {}
    session.commit()
    with opened(settings) as data:
        if not has_facts(data.queries, data.sources):
            return  # no model has been fetched
        headlines = (data.histories.read(board, newest=1) for board in data.boards.headlines)
        repositories = _due(data.catalogs.main, headlines, before, today)[:MOST_REQUESTS]
    lookups = dict(before)
    try:
        with Client(settings) as client:
            _ask_each(client, repositories, lookups, today)
    finally:
        if lookups != before:
            file = intake.file(hub.FILE)
            file.profiles = {}  # the record is our own, so a shorter one is no loss upstream
            download = Download(hub.FILE, [hub.written(lookups)], today)
            intake.take(file, Remote(hub.FILE, [hub.API]), download)


def _archived(settings: Settings, session: Session, file: File) -> dict[str, hub.Lookup]:
    kept = [fetch.archived for fetch in ledger.fetches(session, file) if fetch.archived]
    try:
        return hub.lookups(*archive.read(settings.raw, kept[-1])) if kept else {}
    except SourceError:
        return {}  # the database still has the facts, and all can be asked again


def _ask_each(
    client: Client, repositories: list[str], lookups: dict[str, hub.Lookup], today: date
) -> None:
    for repository in repositories:
        # A repository that has gone takes no licence back, so its last reply stays.
        last = lookups.get(repository, hub.Lookup())
        try:
            reply = client.once(hub.SOURCE, hub.address(repository), 4 * MEGABYTE)
            if reply.status == 429:
                log.info("hub: at its rate limit, so the next run will ask the rest")
                return
            lookups[repository] = hub.Lookup(str(today), _facts(reply) or last.reply)
        except UnreachableError:
            raise
        except SourceError as error:
            lookups[repository] = last._replace(failed=True)
            raise SourceError(f"{repository}: {error}") from None


def _facts(reply: Reply) -> hub.Facts | None:
    """The facts in a reply. None for a repository that is missing, private or disabled."""
    said = reply.headers.get("X-Error-Message", "") + str(reply.body[:500])
    if reply.status == 401 and "Invalid credentials" in said:
        raise SourceError(f"the token is refused; mend or unset {key_variable(hub.SOURCE.name)}")
    if reply.status in (401, 404, 410, 451) or (reply.status == 403 and "disabled" in said):
        return None
    if reply.status != 200:
        raise SourceError(f"huggingface.co answered {reply.status}")
    return hub.wanted(reply.body)


def _due(
    catalog: Catalog, headlines: Iterable[History], lookups: Mapping[str, hub.Lookup], today: date
) -> list[str]:
    """The repositories to ask about: leaders and new models first, and any that failed last."""
    due = {}
    # To name a repository is to call a model open. The answer can confirm that.
    for key in filter(catalog.is_rated, catalog.keys()):
        repository = catalog.repository(key)
        asked_on = lookups.get(repository, hub.Lookup()).asked_on
        is_fresh = str(today - ASK_AGAIN_AFTER) < asked_on <= str(today)
        if repository and not is_fresh:
            due[key] = repository
    places = _places(headlines) if len(due) > 1 else {}

    def urgency(key: str) -> tuple[object, ...]:
        last, released = lookups.get(due[key], hub.Lookup()), catalog.model(key).released
        place = places.get(key, len(places))
        is_urgent = place < LEADERS or not released or released.day > today - NEW_FOR
        return last.failed, not is_urgent, last.asked_on, place, key

    return list(dict.fromkeys(due[key] for key in sorted(due, key=urgency)))


def _places(headlines: Iterable[History]) -> dict[str, int]:
    """Each model's best place on a headline board, counting the open models above it."""
    places: dict[str, int] = {}
    for history in headlines:
        board = history.board
        above: set[str] = set()
        scores = {id_: score * board.sign for id_, score, *_ in history.snapshots[-1].entries}
        for id_ in sorted(scores, key=scores.__getitem__, reverse=True):
            model = history.entrants[id_].model
            places[model.key] = min(len(above), places.get(model.key, len(above)))
            if model.side is Side.OPEN:
                above.add(model.key)
    return places
