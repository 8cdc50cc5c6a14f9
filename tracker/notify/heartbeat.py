"""Tells `heartbeat_url` how an update went."""

from tracker.ingest.http import Client
from tracker.progress import log
from tracker.settings import Settings


def heartbeat(settings: Settings, succeeded: bool) -> None:
    if settings.heartbeat_url:
        address, mark, query = settings.heartbeat_url.partition("?")
        with Client(settings) as client:
            outcome = "" if succeeded else "/fail"
            if not client.ping(address.rstrip("/") + outcome + mark + query):
                log.warning("heartbeat: no answer, or an error, from heartbeat_url")
