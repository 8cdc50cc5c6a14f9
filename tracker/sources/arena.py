"""Arena's leaderboard dataset on the Hugging Face Hub: every category of every config."""

import re
from collections import defaultdict
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import quote

from tracker.domain import ELO, Board, BoardKind
from tracker.errors import SourceError
from tracker.files import shipped
from tracker.sources import parquet
from tracker.sources.base import MEGABYTE, Download, Get, Part, Remote, Source
from tracker.sources.formats import dig, hashed, listed, read_json, require, slug, within

DATASET = "datasets/lmarena-ai/leaderboard-dataset"
API = f"https://huggingface.co/api/{DATASET}"
MAX_BYTES = 400 * MEGABYTE
MAX_CATEGORIES = 1000
CONFIGS = shipped("arena-configs.toml")
WORDS = {word.lower(): word for word in shipped("arena-words.toml")["words"]}
WAYS_OF_COUNTING = shipped("arena-words.toml")["ways_of_counting"]
NEEDED = {
    "name": "model_name",
    "label": "license",
    "score": "rating",
    "board": "category",
    "day": "leaderboard_publish_date",
}
OPTIONAL = {
    "maker": "organization",
    "low": "rating_lower",
    "high": "rating_upper",
    "votes": "vote_count",
}


def files(get: Get) -> list[Remote]:
    # Pinning the commit keeps the list and the files in step while Arena's bot is writing.
    commit = str(dig(read_json(get(Remote("commit", [API])).body), "sha"))
    if not re.fullmatch(r"[0-9a-f]{7,64}", commit):
        raise SourceError("the Hub named no commit")
    shards: dict[str, dict[str, str]] = defaultdict(dict)
    for page in get(Remote("tree", [f"{API}/tree/{commit}?recursive=true"])).pages:
        for item in listed(read_json(page)):
            if path := re.fullmatch(r"([\w-]+)/full-[\w-]+\.parquet", str(dig(item, "path"))):
                url = f"https://huggingface.co/{DATASET}/resolve/{commit}/{quote(path[0])}"
                shards[path[1]][url] = str(dig(item, "lfs", "oid") or "")
    return [
        # A small file kept in git has no hash in the list.
        Remote(config, list(hashes), [*hashes.values()] if all(hashes.values()) else (), MAX_BYTES)
        for config, hashes in shards.items()
    ]


def board(config: str, category: str = "overall") -> Board:
    like = (known for pattern, known in CONFIGS.items() if fnmatchcase(config, pattern))
    unknown: dict[str, Any] = {"title": f"Arena {config.replace('_', ' ')}", "modality": "unknown"}
    known = unknown | next(like, {})
    # Each config is a file of its own, so `Text` must not write to the board of `text`.
    piece = hashed(slug(config), config) if re.search("[A-Z-]", config) else slug(config)
    name, title = f"arena/{piece}", known["title"]
    whole = Board(name, title, known["modality"], ELO, interval_level=0.95, kind=BoardKind.OVERALL)
    if category == "overall":
        return whole
    words = re.findall(r"[^\s_\x00-\x1f\x7f-\x9f-]+", category[:100])
    topic = " ".join(WORDS.get(word, word) for word in words).removeprefix("industry ")
    is_a_way = any(fnmatchcase(slug(category), way) for way in WAYS_OF_COUNTING)
    is_recount = is_a_way or known.get("categories_are_recounts")
    return replace(
        whole,
        name=f"{name}/{slug(category)}",
        title=f"{title}: {topic}",
        kind=BoardKind.RECOUNT if is_recount else BoardKind.CATEGORY,
        parent=name,
        topic=topic,
    )


def parse(download: Download) -> list[Part]:
    import polars as pl

    config, columns = download.name, NEEDED | OPTIONAL
    shards = [parquet.read(page, columns.values()) for page in download.pages]
    within(sum(shard.height for shard in shards), parquet.MAX_ROWS, "rows")
    frame = pl.concat(shards, how="diagonal_relaxed")
    if config not in CONFIGS and not set(NEEDED.values()) <= set(frame.columns):
        return [Part.passed_over(config, "passed over, as it is not a table of ratings")]
    require(frame.columns, NEEDED.values())
    frame = frame.rename({c: field for field, c in columns.items() if c in frame.columns})
    category = frame["board"].cast(pl.String)
    categories = category.unique().sort()
    within(len(categories), MAX_CATEGORIES, "categories")
    boards = {c: board(config, c) for c in categories if c and c.strip()}
    if len({found.name for found in boards.values()}) < len(boards):
        # Ratings of two categories never compare. The older one keeps the plain name.
        ages = (
            frame.group_by(category).agg(pl.col("day").cast(pl.String).min()).sort("day", "board")
        )
        owners: dict[str, str] = {}
        for c in filter(boards.__contains__, ages["board"]):
            if owners.setdefault(boards[c].name, c) != c:
                boards[c] = replace(boards[c], name=hashed(boards[c].name, c))
    names = category.replace_strict(
        {c: found.name for c, found in boards.items()}, default=None, return_dtype=pl.String
    )
    return [Part(config, "entries", frame.with_columns(names), list(boards.values()), NEEDED)]


SOURCE = Source(
    "arena",
    "Arena",
    f"https://huggingface.co/{DATASET}",
    "Leaderboard dataset by Arena, under CC BY 4.0.",
    files,
    parse,
    boards=lambda: [board(c).name + below for c in CONFIGS if "*" not in c for below in ("", "/*")],
    token_of="hub",
    redirect_hosts=("hf.co",),
    keeps_history=True,
    labels_are_licences=True,
    trust={"*": 40},
    required=[config for config, known in CONFIGS.items() if known.get("required")],
)
