"""A year of an invented world whose sources go wrong, with nobody to put them right.

`python -m tests.year` runs every day of it, and prints the counts.
"""

import json
import random
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import time_machine

from tests.support.figures import dataset, headline, readings
from tests.support.server import HUB_API, Mirror
from tests.support.tracker import Tracker
from tests.support.world import (
    ARENA_DAYS,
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
from tracker.analysis.views import View
from tracker.catalog import curated
from tracker.domain import Tier

SOURCES = [f"--source={name}" for name in ("arena", "epoch", "models-dev", "openrouter", "vbench")]
MODELS_DEV, PRICES = "models.dev/catalog.json", "openrouter.ai/api/v1/models"
TEXT, VIDEO, INDEX = "arena/text", "arena/text-to-video", "epoch/eci"
PATHS = {TEXT: arena_path("text"), VIDEO: arena_path("text_to_video")}
ARENA_DAY = "leaderboard_publish_date"
TIERS = {"any": lambda m: m.is_open, "permissive": lambda m: m.licence in ("MIT", "Apache 2.0")}
VBENCH, EDITING = "vchitect-vbench-leaderboard.hf.space/config", arena_path("video_edit")
# Days of the year.
RENAMED, RETIRED, STUBBORN = 150, 200, range(60, 300)
RELICENSED = {18: "River 1", 19: "Lake 1"}
MISTAKEN = (252, 308)  # Epoch adds a row by mistake, and takes it out at its next run
DEAD, DROPPED = range(100, 280), 40  # VBench, and one of Arena's configs
WAIT, LONGEST_ALARM = 14, 30


def best(models, is_open):
    return max((m for m in models if m.is_open == is_open), key=lambda m: m.index)


def truth(models, points):
    """The gap and the day that sets the lag, by tier, worked out with none of the product."""
    found = {}
    for tier, counts in TIERS.items():
        level = max(m.index for m in models if counts(m))
        ahead = [m.released for m in models if not m.is_open and m.index > level]
        found[tier] = (
            round((best(models, False).index - level) * points, 3),
            min(ahead, default=None),
        )
    return found


@dataclass
class Upstream:
    """What the sources publish when nothing is wrong."""

    chance: random.Random
    llms: list = field(default_factory=lambda: list(LLMS))
    videos: list = field(default_factory=lambda: list(VIDEOS))
    promised: dict = field(default_factory=dict)  # a name: the day of its weights

    def __post_init__(self):
        self.rows = {INDEX: eci_rows(LLMS), TEXT: arena_rows(LLMS), VIDEO: arena_rows(VIDEOS)}
        self.published = {INDEX: LLMS, TEXT: LLMS, VIDEO: VIDEOS}

    def live(self, number):
        day = DAY + timedelta(number)
        if number % 23 == 0:
            is_video, is_open = number % 3 == 0, number % 2 == 0
            models = self.videos if is_video else self.llms
            index = best(models, is_open).index + self.chance.uniform(2, 60 if is_video else 7)
            name = f"{'Spring' if is_open else 'Keep'} {number}"
            is_late = is_open and number % 4 == 0
            models.append(
                Made(name, day, index, "MIT" if is_open and not is_late else "Proprietary")
            )
            if is_late:
                self.promised[name] = day + timedelta(11)
        if number in RELICENSED:
            self.promised[RELICENSED[number]] = day
        for models in (self.llms, self.videos):
            models[:] = [
                replace(m, licence="MIT") if self.promised.get(m.name) == day else m for m in models
            ]
        if number == RETIRED:
            self.videos.remove(best(self.videos, False))
        if number % 7 == 0:
            self.rows[INDEX] = eci_rows(self._refit(INDEX, self.llms))
        if number % 4 == 0:
            for board, models in ((TEXT, self.llms), (VIDEO, self.videos)):
                if number >= RENAMED:
                    models = [replace(m, name=m.name.lower().replace(" ", "-")) for m in models]
                fit = self._refit(board, models)
                self.rows[board] = self.rows[board] + arena_rows(fit, [day])

    def _refit(self, board, models):
        fit = [replace(m, index=round(m.index + self.chance.gauss(0, 0.3), 2)) for m in models]
        self.published[board] = fit
        return fit

    def right(self, board):
        """A new licence is true at once, on a board that has not published since too."""
        licences = {m.released: m.licence for m in self.llms + self.videos if m.is_open}
        models = [
            replace(m, licence=licences[m.released]) if m.is_open else m
            for m in self.published[board]
        ]
        return truth(models, 1 if board == INDEX else 3)

    def files(self, rows, wrongly_open):
        files = World(self.llms, self.videos, ARENA_DAYS[-1:]).files()
        catalog = json.loads(files[MODELS_DEV])
        for model in self.llms + self.videos:
            catalog["models"][f"lab/{model.name}"] |= {
                "open_weights": model.is_open or model.name == wrongly_open,
                "license": model.licence if model.is_open else None,
            }
        boards = {path: as_parquet(rows[board]) for board, path in PATHS.items()}
        return boards | {
            ECI: as_csv(rows[INDEX]),
            MODELS_DEV: as_json(catalog),
            PRICES: files[PRICES],
            VBENCH: files[VBENCH],
        }


def spoilt(rows, models, fault, older):
    """One board's rows, with a fault in the newest of them."""
    is_index = "eci" in rows[0]
    name, label = ("Model", "Model accessibility") if is_index else ("model_name", "license")
    scores = [column for column in rows[0] if column.startswith(("eci", "rating"))]
    past = [] if is_index else [row for row in rows if row[ARENA_DAY] < rows[-1][ARENA_DAY]]
    newest = rows[len(past) :]
    model = best(models, is_open=fault in ("impossible", "leap", "missing"))

    def edited(change):
        return [change(row) if row[name] == model.name else row for row in newest]

    open_label = "Open weights (unrestricted)" if is_index else "MIT"
    newest = {
        "impossible": lambda: edited(lambda row: row | {scores[0]: row[scores[0]] * 10}),
        "leap": lambda: edited(lambda row: row | {c: row[c] * 1.2 for c in scores}),
        "label": lambda: edited(lambda row: row | {label: open_label}),
        "date": lambda: edited(lambda row: row | {"date": "2016-04-23"}),
        "missing": lambda: [row for row in newest if row[name] != model.name],
        "scale": lambda: [row | {c: row[c] * 10 for c in scores} for row in newest],
        "rollback": lambda: newest,
    }[fault]()
    return older if fault == "rollback" else past + newest


FAULTS = [
    *((board, "label") for board in (INDEX, TEXT)),
    *((board, fault) for fault in ("impossible", "leap") for board in (VIDEO, INDEX)),
    (INDEX, "date"),
    (PRICES, "price"),
    *((board, fault) for fault in ("missing", "scale", "rollback") for board in (INDEX, TEXT)),
    (ECI, "html"),
    (HUB_API, 403),
]


def shown_now(tracker):
    """Each board's gap and the day that sets its lag, by tier, and any notice that it waits."""
    with dataset(tracker) as data:
        series = readings(data, [View(Tier(tier)) for tier in TIERS])
        figures = {
            board: {
                view.tier: (round((found := headline(one)).gap, 3), found.lag_since)
                for (name, view), one in series.items()
                if name == board
            }
            for board in (INDEX, TEXT, VIDEO)
        }
        said = {b: {n.kind for n in data.notices.about_boards([data.boards[b]])} for b in figures}
    return figures, {board: kinds & {"in doubt", "fetch failed"} for board, kinds in said.items()}


def troubles(tracker):
    """Each cause that makes a run exit 3."""
    with dataset(tracker) as data:
        said = data.notices
        failing = {f[:2] for f in said.files if f.failures and not f.is_retired}
        return failing | {(d.source, d.kind, d.name) for d in said.doubts if d.is_loud}


def run(tracker, mirror, step, builds, seed=1):
    """Runs every `step` days, and builds the site on the days of `builds`. Returns the counts."""
    chance, counts = random.Random(seed), Counter()
    upstream, faults, earlier = Upstream(chance), cycle(FAULTS), {}
    mirror.day, where, fault, ends = DAY, None, None, 0
    mirror.files |= upstream.files(upstream.rows, None) | {EDITING: mirror.files[PATHS[VIDEO]]}
    tracker("fetch", *SOURCES)
    # What upstream has truly published, and is not known to have replaced since it was shown.
    truths = {board: [upstream.right(board)] for board in upstream.rows}
    waited, alarms, mistakes = Counter(), {}, list(MISTAKEN)
    for number in range(1, 366):
        upstream.live(number)
        earlier[number] = dict(upstream.rows)
        for board, known in truths.items():
            known.append(upstream.right(board))
        if number % step and number != 365:
            continue
        if number >= ends:
            # A clean run lies between two faults, and the year ends with some.
            where, fault = (None, None) if fault or number > 335 else next(faults)
            ends = number + chance.randint(1, 12 if fault else 6)
        rows = dict(upstream.rows)
        if where in rows:
            # Nothing can tell a wrong score from a right one on a model's first day.
            month_ago = DAY + timedelta(ends - 45)
            models = [m for m in upstream.published[where] if m.released < month_ago]
            rows[where] = spoilt(rows[where], models, fault, earlier[max(1, number - 90)][where])
        mirror.day = DAY + timedelta(number)
        mirror.files |= upstream.files(rows, "Castle 5" if number in STUBBORN else None)
        mirror.faults = {where: fault} if where in (ECI, HUB_API) else {}
        mirror.faults |= {VBENCH: 404} if number in DEAD else {}
        if number >= DROPPED:
            mirror.files.pop(EDITING, None)
        if fault == "price":
            mirror.files[PRICES] = mirror.files[PRICES].replace(b'"0.000001500"', b'"0.0000000015"')
        with time_machine.travel(datetime.combine(mirror.day, time(13), UTC)):
            if mistakes and number >= mistakes[0] and not fault and not waited[INDEX]:
                # No guard can know that a new model is wrong. Its correction must count at once.
                good, wrong = (
                    mirror.files[ECI],
                    Made(f"Slip {mistakes.pop(0)}", mirror.day, 230, "MIT"),
                )
                tracker("fetch", "--source=epoch", status=None)
                mirror.files[ECI] = as_csv(rows[INDEX] + eci_rows([wrong]))
                tracker("fetch", "--source=epoch", status=None)
                assert shown_now(tracker)[0][INDEX]["any"][0] < 0
                mirror.files[ECI] = good
                counts["corrections"] += 1
            result = tracker("update" if number in builds else "fetch", *SOURCES, status=None)
            (found, says_so), causes = shown_now(tracker), troubles(tracker)
        assert result.status == (3 if causes else 0), result
        counts[f"runs that exit {result.status}"] += 1
        alarms = {cause: alarms.get(cause, number) for cause in causes}
        assert all(number - first < LONGEST_ALARM for first in alarms.values()), alarms
        for board, now in found.items():
            about = (number, board, where, fault, now, upstream.right(board), result.err)
            if now == upstream.right(board):
                waited[board], truths[board] = 0, [now]
                counts["headlines that are up to date"] += 1
            else:
                assert now in truths[board], about
                assert says_so[board], about
                waited[board] += step
                assert waited[board] <= 2 * WAIT + step, about
                counts["headlines that are held, and say so"] += 1
        cheapest = "SELECT min(usd_per_million_input) FROM prices"
        assert tracker.sql(cheapest) == [(0.1,)], number
        if number in builds:
            assert f"{abs(found[INDEX]['any'][0]):.1f} index points" in tracker.page("index.html")
    assert (result.status, max(waited.values()), mistakes) == (0, 0, []), result
    counts.update(f"doubts: {kind}" for (kind,) in tracker.sql("SELECT kind FROM doubt"))
    counts.update(f"doubts that are {state}" for (state,) in tracker.sql("SELECT state FROM doubt"))
    return counts


def size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


if __name__ == "__main__":
    curated.load = cache(curated.load)  # or it would take most of the time
    with TemporaryDirectory() as folder, Mirror(World().files(), date.min) as server:
        made = Tracker(Path(folder, "home"), server.url)
        for what, count in sorted(run(made, server, step=1, builds=(90, 180, 270, 365)).items()):
            print(f"{what}: {count}")
        copies = len(list(made.home.glob("raw/*/*.*")))
        print(f"home: {size(made.home) / 1e6:.1f} MB, with {copies} raw copies")
