"""Fixtures for tests that fetch."""

import hashlib
import shutil
from dataclasses import replace

import pytest
from tenacity import wait_exponential

from tests.support.server import KEY, Mirror
from tests.support.world import DAY, LLMS, World, as_csv
from tracker.ingest import downloads
from tracker.sources import arena_archive


@pytest.fixture(autouse=True)
def quick_client(monkeypatch):
    """Waiting would take most of the time of a small fetch."""
    monkeypatch.setattr(downloads, "BACKOFF", wait_exponential(0.0002))


@pytest.fixture
def archive_files(monkeypatch):
    """An invented Arena archive, with its hashes pinned in place of the real ones."""
    models, commit = LLMS[:4], "c0ffee0"
    rows = [{"key": m.name, "rating": m.rating, "License": m.licence} for m in models]
    all_time = as_csv([row | {"date": "20250205"} for row in rows])
    day = as_csv([{"model": m.name, "arena_score": m.rating, "license": m.licence} for m in models])
    first, second = (hashlib.sha256(body).hexdigest() for body in (all_time, day))
    monkeypatch.setattr(arena_archive, "ALL_TIME", replace(arena_archive.ALL_TIME, sha256=[first]))
    monkeypatch.setattr(arena_archive, "SINGLE_DAYS", {"2025-04-24": (commit, second)})
    paths = [remote.urls[0].removeprefix("https://") for remote in arena_archive.files(None)]
    return dict(zip(paths, (all_time, day), strict=True))


@pytest.fixture
def fetched(tracker, mirror, once, archive_files):
    """A home that has fetched every source, and built no site."""

    def fill(made):
        with Mirror(World().files() | archive_files, DAY) as server:
            made.env |= {"GAPTRACKER_MIRROR": server.url, "GAPTRACKER_AA_API_KEY": KEY}
            made("fetch")

    shutil.copytree(once("fetched", fill).home, tracker.home)
    mirror.files |= archive_files
    return tracker


@pytest.fixture
def stored():
    """All that a home's readings rest on."""
    tables = ("fetch", "board", "snapshot", "entry", "listing", "sighting", "price")
    return lambda tracker: {table: tracker.sql(f"SELECT * FROM {table}") for table in tables}
