"""Feeds damaged files to everything that reads one: `python -m tests.fuzz [SECONDS [FIRST_CASE]]`.

The only outcomes allowed are data, or a TrackerError of one line. A case's number is its seed.
"""

import csv
import io
import itertools
import json
import os
import random
import re
import sys
import tempfile
import time
import traceback
import zipfile
from functools import partial
from pathlib import Path
from unittest import mock

import openpyxl
import polars as pl
from sqlmodel import Session

from tests.support.server import Mirror
from tests.support.world import DAY, LLMS, World, as_csv, as_json, as_zip, benchmark_members
from tracker import settings
from tracker.catalog import curated, names
from tracker.catalog.catalog import Catalog
from tracker.errors import TrackerError
from tracker.importer.parts import parse
from tracker.importer.records import Options
from tracker.ingest import guards, rows
from tracker.ingest.writing import write
from tracker.sources import FETCHED
from tracker.sources.base import Download
from tracker.store import database
from tracker.store.tables import Fetch, File

TEXTS = [
    *("", " ", "-", "\n", "\r", "\0", '"', "'", ",", ";", "%", "[", "{", "../x", "a\nb", "\x1b[2J"),
    *("nan", "inf", "1e999", "-0", "1,234", "²", "٣", "é", "模", "\ud800", "\u2028", "9" * 5000),
    *("2025-25-11", "2025-08", "0000-00-00", "9999-12-31", "03/04/2026", "MIT", "true", "(" * 500),
]
VALUES = [*TEXTS, None, True, 0, -1, 0.5, 1e11, 1e308, 10**30, float("nan"), [], {}, [[]], {"": 1}]
TYPES = [pl.String, pl.Float64, pl.Int8, pl.Boolean, pl.Binary, pl.Date, pl.Categorical, pl.Null]
RESULTS = [
    {"model": m.name, "score": m.index, "date": day, "released": str(m.released)}
    | {"licence": m.licence, "ci": 1}
    for day in ("2026-08-13", "2026-08-14")
    for m in LLMS[:3]
]
OWN_FILES = {
    "alltime.csv": b"key,rating,License,date\na,1200,MIT,20230508\nb,1300,Proprietary,20230508\n",
    "lmsys.csv": b"model,arena_score,95_pct_ci,votes,license\na,1300,+6/-5,4000,MIT\n",
    "benchmark_data.zip": as_zip(
        benchmark_members(LLMS)
        | {
            "benchmark_metadata.csv": b"benchmark,source_file,score_column,scale,score_ceiling\n"
            b"Riddles,riddles.csv,Solved,1,1\n",
            "riddles.csv": b"Model version,Solved,Release date,stderr,METR version\n"
            b"Castle 1,0.5,2025-01-01,0.01,v1\n",
        }
    ),
}
CONFIG = b"""title = "Gap"
base_url = "https://example.org:8/gap"
download_seconds = 9
[sources.aa]
api_key = "key"
"""
CATALOG = b"""[[model]]
name = "Ours 7B"
aliases = ["ours"]
open = true
modality = "llm"
country = "FR"
release_date = 2026-01-15
licence = "House"
params_billions = 7
[[licence]]
name = "House"
tier = "commercial"
excludes = ["EU"]
[[maker]]
name = "Us"
"""


def encoded(text):
    return text.encode(errors="surrogatepass")


def damage_bytes(rng, data):
    at = rng.randrange(len(data) + 1)
    piece = rng.choice([b"", rng.randbytes(1), encoded(rng.choice(TEXTS)), data[at // 2 : at]])
    return data[:at] + piece + data[at + rng.choice([0, 1, len(piece), 20, len(data)]) :]


def damage_tree(rng, node):
    if not (isinstance(node, dict | list) and node) or rng.random() < 0.05:
        return rng.choice(VALUES)
    key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if rng.random() < 0.1:
        del node[key]
    else:
        node[key] = damage_tree(rng, node[key])
    return node


def damage_csv(rng, data):
    lines = list(csv.reader(io.StringIO(data.decode(), newline="")))
    column, text, out = rng.randrange(len(lines[0])), rng.choice(TEXTS), io.StringIO()
    for line in rng.choice([lines[1:], [rng.choice(lines)]]):
        line[column : column + 1] = [text]
    csv.writer(out).writerows(lines)
    return encoded(out.getvalue())


def damage_parquet(rng, data):
    frame, out = pl.read_parquet(data), io.BytesIO()
    name = rng.choice(frame.columns)
    odd = pl.lit(rng.choice([*TEXTS[:20], None]), pl.String)
    some = pl.int_range(pl.len()) % rng.choice([1, 2, 50]) == 0
    mixed = pl.when(some).then(odd).otherwise(pl.col(name).cast(pl.String)).alias(name)
    retyped = pl.int_range(pl.len()).cast(pl.String).cast(rng.choice(TYPES), strict=False)
    change = rng.choice([mixed, mixed, retyped.alias(name), pl.struct(name), pl.concat_list(name)])
    frame.with_columns(change).head(rng.choice([0, 1, 999, 999, 999])).write_parquet(out)
    return out.getvalue()


def damage_zip(rng, data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = rng.choice(list(members))
    content = damage(rng, members.pop(name))
    return as_zip(members | {rng.choice([name] * 9 + [f"{rng.choice(TEXTS[:20])}.csv"]): content})


def damage_text(rng, data):
    """One value of a TOML or XML file."""
    found = rng.choice(list(re.finditer(rb'(?<== ).+|(?<=>)[^<]+|(?<==")[^"]+', data)))
    return data[: found.start()] + as_json(rng.choice(VALUES)) + data[found.end() :]


STRUCTURES = {
    rb"PAR1": damage_parquet,
    rb"PK": damage_zip,
    rb'\{|\[[{"]': lambda rng, data: as_json(damage_tree(rng, json.loads(data))),
    rb"<|\[\[|title": damage_text,
    rb"": damage_csv,
}


def damage(rng, data):
    for _ in range(rng.choice([1, 1, 2, 4])):
        structured = next(how for start, how in STRUCTURES.items() if re.match(start, data))
        try:
            data = rng.choice([structured, structured, damage_bytes])(rng, data)
        except Exception:  # it has no structure left
            data = damage_bytes(rng, data)
        if structured is damage_parquet:
            break  # only the product may read a damaged one, as only it checks the sizes first
    return data


def served(mirror, url):
    return OWN_FILES.get(url.rpartition("/")[2]) or mirror.body(url.removeprefix("https://"))


def listing(source, mirror, rng):
    def get(remote):
        body = served(mirror, remote.urls[0])
        return Download(
            remote.name, [damage(rng, body) if rng and rng.random() < 0.6 else body], DAY
        )

    return source.files(get)


def source_file(engine, source, remote, body, last_good, rng):
    body = damage(rng, body)
    remote.next_page(remote.urls[0], body)
    tables = rows.parse(source, Download(remote.name, [body], DAY))
    verdict = guards.judge(tables, source, rng.choice([{}, last_good]), rng.random() < 0.2)
    with Session(engine) as session:  # never committed, so that each case stands alone
        session.add(file := File(source=source.name, name=remote.name))
        session.flush()
        session.add(fetch := Fetch(file_id=file.id, url="", fetched_at="", day=DAY, checksum=""))
        file.profiles, file.skipped = verdict.profiles, verdict.skipped
        session.flush()
        write(session, file, fetch, verdict.accepted)


def spreadsheet(body, rng):
    for part in parse(damage(rng, body), "results", "local/x", Options(lower_is_better=False), DAY):
        rows.clean(part, DAY)


def config(home, rng):
    (home / "config.toml").write_bytes(damage(rng, CONFIG))
    with mock.patch.dict(os.environ, {"GAPTRACKER_HOME": str(home)}, clear=True):
        settings.load()


def catalog(home, rng):
    (home / "catalog.toml").write_bytes(damage(rng, CATALOG))
    with mock.patch.object(curated, "SHIPPED", []):  # they take longer than all the rest
        Catalog([], curated.load(home / "catalog.toml")).models()


def name_matcher(rng):
    pieces = [*TEXTS, "gpt", "4.0", "8x7B", "A3B", "(high)", "_max", "Jan 2025", "v1p5", "lab/"]
    name = rng.choice(["", " ", "-"]).join(rng.choices(pieces, k=rng.randint(1, 5)))
    names.stem(names.key(name))
    names.sizes(name)


def workbook():
    book, out = openpyxl.Workbook(), io.BytesIO()
    for line in (RESULTS[0].keys(), *(row.values() for row in RESULTS)):
        book.active.append(list(line))
    book.save(out)
    return out.getvalue()


def targets(home, engine):
    found = {"config": partial(config, home), "catalog": partial(catalog, home)}
    found["names"] = name_matcher
    for kind, body in {
        "csv": as_csv(RESULTS),
        "json": as_json(RESULTS),
        "xlsx": workbook(),
    }.items():
        found[kind] = partial(spreadsheet, body)
    with Mirror(World().files(), DAY) as mirror:
        found["arena list"] = partial(listing, FETCHED["arena"], mirror)
        for source in (source for source in FETCHED.values() if not source.follows):
            for remote in listing(source, mirror, None)[:3]:
                body = served(mirror, remote.urls[0])
                tables = rows.parse(source, Download(remote.name, [body], DAY))
                good = guards.judge(tables, source, {}, False).profiles
                run = partial(source_file, engine, source, remote, body, good)
                found[f"{source.name} {remote.name}"] = run
    return list(found.items())


def main(seconds=60, first=0):
    findings, refused, end = {}, 0, time.monotonic() + seconds
    with tempfile.TemporaryDirectory() as folder, database.writing(Path(folder, "db")) as engine:
        cases = targets(Path(folder), engine)
        for case in itertools.count(first):
            name, run = cases[case % len(cases)]
            try:
                run(random.Random(case))
            except (Exception, pl.exceptions.PanicException) as error:
                if isinstance(error, TrackerError) and len(str(error).splitlines()) == 1:
                    refused += 1
                else:
                    place = traceback.extract_tb(error.__traceback__)[-1]
                    said = f"case {case}, {name}: {error!r:.300} at {place.filename}:{place.lineno}"
                    findings.setdefault((place.filename, place.lineno), said)
            if time.monotonic() > end:
                break
    print(*findings.values(), sep="\n", end="\n" if findings else "")
    print(f"{case - first + 1:,} cases, {refused:,} refused, {len(findings)} kinds of finding")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
