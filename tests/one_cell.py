"""Changes one cell of a good upstream file at random, and sees what becomes of every figure.

`python -m tests.one_cell 1000` does so to the recordings, and prints the counts.
"""

import csv
import io
import json
import random
import shutil
import sys
import zipfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import polars as pl

from tests.conftest import UPSTREAM
from tests.support.figures import dataset, headline, offers, readings, scores
from tests.support.server import Mirror
from tests.support.tracker import Tracker
from tests.support.world import ECI, World, arena_path, as_csv, as_json, as_parquet, as_zip
from tracker.catalog import curated

MODELS_DEV, SIZES = "models.dev/catalog.json", "epoch.ai/data/ai_models.zip"
TOKENS, SECONDS = (f"openrouter.ai/api/v1/{path}" for path in ("models", "videos/models"))
CONFIGS = ("text", "text_style_control", "text_to_video", "image_to_video")
ACCESS = ["API access", "Unreleased", "Unknown", ""] + [
    f"Open weights ({kind})" for kind in ("unrestricted", "non-commercial")
]
LICENCES = ["Proprietary", "MIT", "Apache 2.0", "CC-BY-NC-4.0", "Commercial", ""]
LINKS = ["https://downloads.example.org/weights.exe", "https://huggingface.co/someone/else"]
SAYS_NOTHING = (None, "", "Unknown", "Unreleased", "Limited access")
# As much as a true change may be: for a number its factor, and for a date its days.
ORDINARY = {"score": 1.02, "size": 1.34, "price": 5, "date": 31}


class Spoilt(NamedTuple):
    body: bytes
    what: str
    names: list[str]  # of the row, before and after
    is_ordinary: bool  # nothing could tell it from a true change


@dataclass
class Table:
    source: str
    path: str
    rows: list[dict]
    write: Callable
    columns: dict[str, str]  # a column: the kind of its values
    choices: dict[str, list]  # by kind, for those that are no number or date

    def spoilt(self, chance, is_shown, is_leader):
        """Half of the changes hit a leader, and most others a model that has some figure."""
        rows, name = list(self.rows), next(iter(self.columns))
        places = range(len(rows))
        if self.source == "arena" and chance.random() < 0.8:
            newest = max(row["leaderboard_publish_date"] for row in rows)
            places = [n for n in places if rows[n]["leaderboard_publish_date"] == newest]
        wanted = chance.choices([is_leader, is_shown, bool], [5, 4, 1])[0]
        place = chance.choice([n for n in places if wanted(rows[n][name])] or places)
        column, row = chance.choice([*self.columns, "dropped", "doubled"]), rows[place]
        if column not in self.columns:
            rows[place : place + 1] = [] if column == "dropped" else [row, row]
            return Spoilt(self.write(rows), f"{row[name]}: {column}", [row[name]], False)
        kind, old = self.columns[column], row.get(column)
        new, size = self._other(kind, old, chance)
        rows[place] = row | {column: new}
        is_ordinary = old in SAYS_NOTHING or size <= ORDINARY.get(kind, 0)
        what = f"{row[name]}: {column} from {old} to {new}"
        return Spoilt(self.write(rows), what, [row[name], rows[place][name]], is_ordinary)

    def _other(self, kind, old, chance):
        """A wrong value, and how far it is from the right one."""
        if kind in ("score", "size", "price"):
            factor = chance.choice(
                [10, 0.1, 0.01, -1, chance.uniform(0.8, 1.2), chance.gauss(1, 0.005)]
            )
            new = float(old or 1) * factor
            size = max(factor, 1 / factor) if factor > 0 else float("inf")
            return str(new) if isinstance(old, str) else new, size
        if kind == "date":
            days = chance.randint(-(most := chance.choice([20, 200, 4000])), most)
            day = date.fromisoformat(f"{old or '2025-01'}-01"[:10]) + timedelta(days)
            # A day of a history that moves is a row that has gone, and one that has come.
            return str(day), float("inf") if self.source == "arena" else abs(days)
        if kind == "name":
            return chance.choice(
                ["", f"{old}x", chance.choice(self.rows)[next(iter(self.columns))]]
            ), 1
        return chance.choice([value for value in self.choices[kind] if value != old]), 1


def tables(files):
    described = json.loads(files[MODELS_DEV])

    def catalog(rows):
        rows = [r | {"weights": [{"url": r["link"]}] if r["link"] else []} for r in rows]
        return as_json(described | {"models": {f"model {n}": r for n, r in enumerate(rows)}})

    def priced(path, field, columns):
        def write(rows):
            return as_json({"data": [r | {field: {k: r[k] for k in r[field]}} for r in rows]})

        rows = [row | row[field] for row in json.loads(files[path])["data"] if row.get(field)]
        return Table("openrouter", path, rows, write, {"id": "name"} | columns, {})

    def sizes(rows):
        return as_zip({"all_ai_models.csv": as_csv(rows)})

    def from_csv(body):
        return list(csv.DictReader(io.StringIO(body.decode())))

    def arena(path):
        columns = {"model_name": "name", "rating": "score", "license": "label"}
        columns |= {"leaderboard_publish_date": "date"}
        rows = pl.read_parquet(files[path]).to_dicts()
        return Table("arena", path, rows, as_parquet, columns, {"label": LICENCES})

    listed = [
        m | {"link": (m.get("weights") or [{}])[0].get("url")} for m in described["models"].values()
    ]
    facts = {
        "id": "name",
        "release_date": "date",
        "open_weights": "open",
        "license": "label",
        "link": "link",
    }
    index = {"Model": "name", "eci": "score", "date": "date", "Model accessibility": "label"}
    sized = from_csv(zipfile.ZipFile(io.BytesIO(files[SIZES])).read("all_ai_models.csv"))
    size = {"Model": "name", "Parameters": "size", "Model accessibility": "label"}
    words = {"open": [True, False], "label": LICENCES[1:], "link": LINKS}
    return [
        *[Table("epoch", ECI, from_csv(files[ECI]), as_csv, index, {"label": ACCESS})] * 3,
        *[Table("models-dev", MODELS_DEV, listed, catalog, facts, words)] * 2,
        Table("epoch", SIZES, sized, sizes, size, {"label": ACCESS}),
        priced(TOKENS, "pricing", {"prompt": "price", "completion": "price"}),
        priced(SECONDS, "pricing_skus", {"duration_seconds": "price"}),
        *(arena(arena_path(config)) for config in CONFIGS),
    ]


class Seen(NamedTuple):
    headlines: dict
    offers: set
    scores: set  # as offers, but of every entry, and not only a model's best
    leaders: set
    is_loud: bool  # a headline says that something waits
    is_listed: bool  # `status` does
    key: Callable


def seen(tracker):
    with dataset(tracker) as data:
        series, said = readings(data), data.notices
        named = ((s.current.open, s.current.closed, s.current.lag_since) for s in series.values())
        kinds = {notice.kind for notice in said.about_boards(data.boards.headlines)}
        is_failing = any(file.failures for file in said.files)
        return Seen(
            headlines={where: headline(found) for where, found in series.items()},
            offers=offers(data),
            scores=scores(data),
            leaders={rated.model.key for three in named for rated in three if rated},
            is_loud=is_failing or "in doubt" in kinds,
            is_listed=is_failing or bool(said.doubts),
            key=data.catalogs.main.key,
        )


def outcome(spoilt, status, before, after):
    """The row's model may lose a figure. It must gain no untrue one, and no other may change."""
    keys = {data.key(name) for data in (before, after) for name in spoilt.names}
    newcomers = keys - {key for key, *_ in before.offers}
    false = {
        offer for offer in after.offers - before.offers - before.scores if offer[0] not in newcomers
    }
    lost = {offer for offer in before.offers - after.offers if offer[0] not in keys}
    moved = {where[0] for where, _ in before.headlines.items() ^ after.headlines.items()}
    # Under another model's name, a row may give it a score much like its own.
    best = {offer[:2]: offer[2] for offer in before.offers if offer[1].endswith("score")}
    is_near = false and all(
        o[:2] in best and 1 / ORDINARY["score"] <= o[2] / best[o[:2]] <= ORDINARY["score"]
        for o in false
    )
    is_ordinary = spoilt.is_ordinary or (is_near and len(keys) > 1 and not lost)
    if (status == 3) != after.is_loud:
        return "WRONG", f"exit {status}"
    if false or lost or moved:
        return "within the thresholds" if is_ordinary else "WRONG", [*moved, *false, *lost][:3]
    if after.is_listed:
        return "held, and loud" if status else "held, and listed", ""
    return "changed nothing" if before.offers == after.offers else "left an entry out", ""


def run(tracker, mirror, cases, seed=1):
    """Yields each case's outcome and its description."""
    files, good = dict(mirror.files), tracker.home.with_name("good")
    tracker(
        "fetch", *(f"--source={name}" for name in ("arena", "epoch", "models-dev", "openrouter"))
    )
    before, choices = seen(tracker), tables(files)
    shown = {key for key, *_ in before.offers}

    def is_in(keys, name):
        return before.key(name) in keys

    shutil.copytree(tracker.home, good)
    mirror.day += timedelta(1)
    for case in cases:
        chance = random.Random(f"{seed} {case}")
        table = chance.choice(choices)
        spoilt = table.spoilt(chance, partial(is_in, shown), partial(is_in, before.leaders))
        mirror.files = files | {table.path: spoilt.body}
        shutil.rmtree(tracker.home)
        shutil.copytree(good, tracker.home)
        result = tracker("fetch", "--source", table.source, status=None)
        found, detail = outcome(spoilt, result.status, before, seen(tracker))
        yield found, f"case {case}: {'/'.join(table.path.split('/')[-2:])}: {spoilt.what}: {detail}"


def recorded_files():
    """The newest recordings, with the last days of Arena's history and no unused column."""

    def newest(path):
        return max((UPSTREAM / "recordings").glob(f"*/{path.replace('c0ffee0', 'main')}"))

    paths = (ECI, MODELS_DEV, TOKENS, SECONDS)
    files = World().files() | {path: newest(path).read_bytes() for path in paths}
    table = pl.read_csv(
        zipfile.ZipFile(newest(SIZES)).read("all_ai_models.csv"), infer_schema=False
    )
    used = ("Model", "Model accessibility", "Parameters", "Domain", "Publication date", "Link")
    files[SIZES] = as_zip({"all_ai_models.csv": table.select(*used, "Organization").write_csv()})
    for path in map(arena_path, CONFIGS):
        rows = pl.read_parquet(newest(path)).filter(category="overall")
        recent = pl.col("leaderboard_publish_date").rank("dense", descending=True) <= 3
        files[path] = as_parquet(rows.filter(recent).to_dicts())
    return files


if __name__ == "__main__":
    counts, curated.load = Counter(), cache(curated.load)
    with TemporaryDirectory() as folder, Mirror(recorded_files(), date(2026, 9, 23)) as server:
        cases = range(*map(int, sys.argv[1:]))
        for found, what in run(Tracker(Path(folder, "home"), server.url), server, cases):
            counts[found] += 1
            if found in ("WRONG", "within the thresholds"):
                print(found, what, flush=True)
    print(dict(counts))
    sys.exit(bool(counts["WRONG"]))
