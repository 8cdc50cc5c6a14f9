"""Serves changed files of the invented world on later days."""

import json
from datetime import UTC, date, datetime, time, timedelta

import pytest
import time_machine

from tests.support.world import (
    DAY,
    ECI,
    LLMS,
    VIDEOS,
    Made,
    World,
    arena_path,
    arena_rows,
    as_csv,
    as_json,
    as_parquet,
    eci_rows,
)

INDEX, CLIPS = "epoch/eci", "arena/text-to-video"
TEXT, VIDEO = arena_path("text"), arena_path("text_to_video")
MODELS_DEV, PRICES = "models.dev/catalog.json", "openrouter.ai/api/v1/models"
SIZES, SECONDS = "epoch.ai/data/ai_models.zip", "openrouter.ai/api/v1/videos/models"
VBENCH = "vchitect-vbench-leaderboard.hf.space/config"
SOURCES = {"epoch.ai": "epoch", "huggingface.co": "arena", "models.dev": "models-dev"}
GOOD = {INDEX: (15, 234), CLIPS: (60, 104), "arena/text": (45, 234)}
LATEST = "SELECT board, name, label, score FROM latest_scores ORDER BY 1, 2"
NEXT = DAY + timedelta(1)
# So that one model is no third of a side, which the guards would refuse.
WEAK = [Made(f"Hut {n}", date(2025, 9, 1), 10 + n, ("MIT", "Proprietary")[n % 2]) for n in range(4)]
NEWCOMER = Made("Castle 6", NEXT, 170)


def llms(name, **changes):
    return World().changed(name, **changes).llms


def videos(name, **changes):
    return World().changed(name, **changes).videos


def index(models, **cells):
    """`cells` are River 1's."""
    rows = [row | cells if row["Model"] == "River 1" else row for row in eci_rows(models)]
    return {ECI: as_csv(rows)}


def new_day(models, path=VIDEO, times=1, more=WEAK, **cells):
    """`cells` are Lake 1's."""
    past = LLMS if path == TEXT else VIDEOS
    rows = [
        row | cells if row["model_name"] == "Lake 1" else row
        for row in arena_rows(models + more, [NEXT])
    ]
    scaled = [row | {c: row[c] * times for c in row if c.startswith("rating")} for row in rows]
    return {path: as_parquet(arena_rows(past + WEAK) + scaled)}


def of(path, models):
    return {path: World(models).files()[path]}


def figures(tracker, board, *flags):
    reading = tracker.json("gap", board, *flags)
    return (reading["gap_points"], reading["lag_days"]), " ".join(reading["notes"])


@pytest.fixture
def serve(fetched, mirror):
    """Fetches the sources of some files on a later day, with a `clock` so many days fast."""

    def fetch(files, *flags, status=0, days=1, clock=0):
        mirror.files |= files
        mirror.day = DAY + timedelta(days)
        hosts = {path.partition("/")[0] for path in files}
        sources = sorted(f"--source={SOURCES.get(host, 'openrouter')}" for host in hosts)
        with time_machine.travel(datetime.combine(mirror.day + timedelta(clock), time(13), UTC)):
            return fetched("fetch", "--quiet", *sources, *flags, status=status).err

    return fetch


def doubts(tracker):
    """The kind and the name of each that `status` lists."""
    return [
        (d["kind"], d["name"]) for s in tracker.json("status", status=None) for d in s["doubts"]
    ]


def described(**changes):
    """models.dev, with more facts for some models. A keyword is a name with no space."""
    catalog = json.loads(World().files()[MODELS_DEV])
    for model in catalog["models"].values():
        model |= changes.get(model["id"].removeprefix("lab/").replace(" ", ""), {})
    return {MODELS_DEV: as_json(catalog)}
