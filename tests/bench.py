"""Speed and memory as ratios from one run: `make bench`. Every figure is of a whole process.

It measures this checkout on invented data. With `--beside REF`, it first sets it beside that
commit, on the recordings.
"""

import argparse
import io
import os
import random
import shutil
import subprocess
import sys
import tarfile
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import polars as pl

from tests.support.server import KEY, Mirror
from tests.support.tracker import INVENTED, ROOT, Tracker
from tests.support.world import (
    DAY,
    Made,
    World,
    arena_path,
    arena_rows,
    as_parquet,
)

# About the size and shape of the real data: a million rows on 56 boards, and 80 small boards.
MODELS, CATEGORIES, SNAPSHOTS, SMALL_BOARDS = 400, 28, 50, 80
TEXT = ("text", "text_style_control")
# Spawned from this small process, as a child's peak memory starts at its parent's.
MEASURE = """
import contextlib, ctypes, os, resource, subprocess, sys, time
if sys.platform == "linux":
    ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)  # adopt orphans, so that every descendant is counted
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
seconds = time.perf_counter() - start
with contextlib.suppress(ChildProcessError):
    while os.wait():
        pass
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e9)
"""
UPSTREAM = Path(os.environ.get("TEST_UPSTREAM", ROOT.parent / "shared/upstream"))


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # of all its processes
    gigabytes: float  # the peak of the largest process


def models():
    noise = random.Random(1)
    return [
        Made(f"Model {n}", DAY - timedelta(2400 - 6 * n), 40 + n / 4 + noise.random() * 9)
        if n % 2
        else Made(
            f"Model {n}", DAY - timedelta(2400 - 6 * n), 32 + n / 4 + noise.random() * 9, "MIT", n
        )
        for n in range(MODELS)
    ]


def config(llms, days, categories):
    frame = pl.DataFrame(arena_rows(llms, days)).drop("category")
    names = pl.DataFrame({"category": ["overall", *(f"topic_{n}" for n in range(categories - 1))]})
    frame = frame.join(names, how="cross")
    wobble = pl.struct("model_name", "category", "leaderboard_publish_date").hash(1) % 5000 / 1000
    return as_parquet(frame.with_columns(pl.col("rating", "rating_lower", "rating_upper") + wobble))


def files(times=1):
    """With more rows, the history is denser and longer, as the real one grows."""
    llms = models()
    step = 7 if times == 1 else 1
    days = [DAY - timedelta(step * n) for n in range(SNAPSHOTS * times)]
    made = World(llms).files() | {arena_path(name): config(llms, days, CATEGORIES) for name in TEXT}
    return made | {arena_path("vision"): config(llms[-60:], days[: 8 * times], SMALL_BOARDS)}


def run(tracker, *args, repeat=1, python=sys.executable, cwd=None):
    """The cost of the quickest run."""
    command = [sys.executable, "-c", MEASURE, python, *map(str, args)]
    costs = []
    for _ in range(repeat):
        done = subprocess.run(
            command, env=tracker.environment(), cwd=cwd, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        costs.append(Cost(*map(float, done.stdout.split())))
    return min(costs)


def show(what, value, limit, aim=0, detail=""):
    verdict = "aim met" if value <= aim else "met" if value <= limit else "MISSED"
    print(f"{what:48}{value:7.2f}{limit:7g}{aim or '':>6}  {verdict:8} {detail}", flush=True)


def ratio(what, seconds, base, limit, aim=0):
    show(what, seconds / base, limit, aim, f"{seconds:.2f} s / {base:.2f} s")


def ten_times_the_rows(work):
    costs, rows = [], []
    for times in (1, 10):
        with Mirror(files(times), DAY) as mirror:
            tracker = Tracker(work / f"times-{times}", mirror.url)
            tracker.env["GAPTRACKER_AA_API_KEY"] = KEY
            costs.append(run(tracker, "-m", "tracker", "update", *INVENTED))
            rows += tracker.sql("SELECT count(*) FROM entry")[0]
            if times == 1:
                again = run(tracker, "-m", "tracker", "update", *INVENTED, repeat=3)
    small, large = costs
    ratio("Nothing new / first update, invented", again.seconds, small.seconds, 0.1, 0.02)
    ratio("First update on ten times the rows / on once", large.seconds, small.seconds, 12)
    show("Its peak memory, in GB", large.gigabytes, 1.5, detail="{1:,} rows / {0:,}".format(*rows))


def install(source, venv):
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    pip = [venv / "bin/pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "-c", source / "constraints.txt", source], check=True)
    return venv / "bin/python"


@contextmanager
def replay(*flags):
    command = [sys.executable, UPSTREAM / "replay.py", *flags]
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}  # it logs each hang-up
    with subprocess.Popen(command, text=True, **quiet) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def with_a_new_text_day(overlay):
    """The newest recording of `text`, with its last day repeated, a point higher."""
    recordings = UPSTREAM / "recordings"
    path = max(recordings.rglob("text/full-*.parquet"))
    frame, day = pl.read_parquet(path), pl.col("leaderboard_publish_date")
    next_day = date.fromisoformat(frame.select(day.max()).item()) + timedelta(1)
    new = frame.filter(day == day.max()).with_columns(
        pl.col("rating", "rating_lower", "rating_upper") + 1,
        leaderboard_publish_date=pl.lit(str(next_day)),
    )
    target = overlay / path.relative_to(recordings)
    target.parent.mkdir(parents=True)
    pl.concat([frame, new]).write_parquet(target, compression="snappy", row_group_size=1000)
    return overlay


def one_round(python, work, today, tomorrow):
    """The cost of each kind of work, in a new home."""

    def cost(mirror, *args, repeat=1):
        tracker.env |= {"GAPTRACKER_MIRROR": mirror, "GAPTRACKER_AA_API_KEY": "replay-key"}
        return run(tracker, "-m", "tracker", *args, repeat=repeat, python=python, cwd=work)

    tracker = Tracker(work / "home", today)
    tracker.env["PYTHONPATH"] = ""
    costs = {"first": cost(today, "update"), "nothing new": cost(today, "update", repeat=3)}
    snapshots = tracker.sql("SELECT count(*) FROM snapshot")
    costs["new day"] = cost(tomorrow, "update")
    assert tracker.sql("SELECT count(*) FROM snapshot") > snapshots, "the new day was not stored"
    costs["gap"] = cost(tomorrow, "gap", repeat=3)
    costs["match"] = cost(tomorrow, "match", "Claude Sonnet 4.5", repeat=3)
    shutil.rmtree(tracker.home)
    return costs


def beside(ref, work, rounds):
    """Each is installed afresh, and they take turns, so that both meet the same load."""
    tree = subprocess.check_output(["git", "-C", ROOT, "archive", ref])
    with tarfile.open(fileobj=io.BytesIO(tree)) as tar:
        tar.extractall(work / "checkout", filter="data")
    pythons = [install(work / "checkout", work / "old"), install(ROOT, work / "new")]
    with replay() as today, replay("--overlay", with_a_new_text_day(work / "overlay")) as tomorrow:
        found = [one_round(python, work, today, tomorrow) for python in pythons * rounds]
    old, new = found[::2], found[1::2]

    def best(costs, work, measure="seconds"):
        return min(getattr(cost[work], measure) for cost in costs)

    for what, measured, limit, aim in (
        ("First update, CPU time", ("first", "cpu_seconds"), 1.1, 0.7),
        ("A new day in `text`, wall time", ("new day",), 2, 1),
        ("`gap`", ("gap",), 1.5, 0.7),
        ("`match`", ("match",), 1.5, 0.7),
    ):
        ratio(f"{what} / {ref}", best(new, *measured), best(old, *measured), limit, aim)
    ratio("Nothing new / first update", best(new, "nothing new"), best(new, "first"), 0.1, 0.02)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", metavar="REF", help="a commit or tag, such as 82c3e21")
    parser.add_argument("--rounds", type=int, default=3, help="with --beside: the best counts")
    options = parser.parse_args()
    print(f"{'':48}{'is':>7}{'limit':>7}{'aim':>6}")
    with TemporaryDirectory() as folder:
        if options.beside:
            beside(options.beside, Path(folder), options.rounds)
        ten_times_the_rows(Path(folder))
