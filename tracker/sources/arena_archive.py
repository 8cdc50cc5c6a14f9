"""Arena's text board as it was published up to mid-2025, retired models included."""

import re

from tracker.domain import ELO, Board, BoardKind
from tracker.sources.base import Download, Get, Part, Remote, Row, Source
from tracker.sources.formats import interval, number, pick, read_csv

BOARD = Board(
    "arena-archive/text",
    "Arena text as published",
    "llm",
    ELO,
    interval_level=0.95,
    kind=BoardKind.OVERALL,
)
HOST = "https://raw.githubusercontent.com"
ALL_TIME = Remote(
    "alltime.csv",
    [
        f"{HOST}/jasontrigg0/chatbot-arena-history/8862846ca4d3f121124b4737de25d2d6d7876187/alltime.csv"
    ],
    ["8ad818605164e4f704fc5a3f1fceda258d0ef6dc43e9db2825dad8178cdf470b"],
)
# Day: commit and SHA-256. These files hold one board each, and no date.
SINGLE_DAYS = {
    "2025-04-24": (
        "20e2eefa9c0a97093ed58a60031c4e44e86c836d",
        "7df85b154a5c5f1831b4686c5390889113227741123103549f604504390b4c7a",
    ),
    "2025-05-23": (
        "f62bc9280387dff11864f5cf0010ce8b79aef011",
        "4bc713884a1c0eebf54acf520db7f4428b5b7813f85ac2e77cd1904c44c42096",
    ),
    "2025-06-18": (
        "5f92c95e0edb38c8871870df2c79a0110027c6c5",
        "eee68227eab69fdbe5b51ba489f87046bbff5e61cecfc3706effdc3f5f229c1b",
    ),
    "2025-07-18": (
        "f1d824adc74778cafccb813103f4af49b3d04ffb",
        "1e6b858f26837dedadb1991dbe4f3b1eb8cc10fa0c25e146cb06d191d77dad56",
    ),
}
# On these days alltime.csv holds online Elo, which is not the rating that Arena published.
ONLINE_ELO_DAYS = {
    *("20230619", "20230717", "20230802", "20230905", "20231002", "20231108", "20231116"),
    *("20240109", "20240118", "20240125", "20240202", "20240215"),
    *("20240305", "20240307", "20240313", "20240326"),
}
ALL_TIME_COLUMNS = {"name": "key", "score": "rating", "label": "License", "day": "date"}
SINGLE_DAY_COLUMNS = {"name": "model", "score": "arena_score", "label": "license"}


def files(get: Get) -> list[Remote]:
    return [ALL_TIME] + [
        Remote(day, [f"{HOST}/fboulnois/llm-leaderboard-csv/{commit}/csv/lmsys.csv"], [sha256])
        for day, (commit, sha256) in SINGLE_DAYS.items()
    ]


def parse(download: Download) -> list[Part]:
    if download.name != ALL_TIME.name:
        records = read_csv(download.body, SINGLE_DAY_COLUMNS.values())
        rows = [_single_day(record) | {"day": download.name} for record in records]
        return [Part(download.name, "entries", rows, [BOARD], SINGLE_DAY_COLUMNS)]
    records = read_csv(download.body, ALL_TIME_COLUMNS.values())
    rows = [
        pick(record, ALL_TIME_COLUMNS | {"maker": "Organization"})
        | {"board": BOARD.name, "day": re.sub(r"(....)(..)(..)", r"\1-\2-\3", record["date"])}
        for record in records
        if record["date"] not in ONLINE_ELO_DAYS
    ]
    left_out = ONLINE_ELO_DAYS & {record["date"] for record in records}
    skipped = [f"days of online Elo, which Arena did not publish: {len(left_out)}"]
    return [Part(download.name, "entries", rows, [BOARD], ALL_TIME_COLUMNS, skipped=skipped)]


def _single_day(record: Row) -> Row:
    above, _, below = record.get("95_pct_ci", "").partition("/")
    return (
        pick(record, SINGLE_DAY_COLUMNS | {"maker": "organization", "votes": "votes"})
        | interval(number(record["arena_score"]), number(below), number(above))
        | {"board": BOARD.name}
    )


SOURCE = Source(
    "arena-archive",
    "Arena archive",
    "https://github.com/jasontrigg0/chatbot-arena-history",
    "Arena's ratings, as kept by jasontrigg0/chatbot-arena-history (no stated licence) and "
    "fboulnois/llm-leaderboard-csv (MPL-2.0).",
    files,
    parse,
    boards=lambda: [BOARD.name],
    stale_days=None,
    labels_are_licences=True,
    trust={"*": 50},
)
