"""A listing's facts become JSON, each board says what it is, and future days are mended."""

import json
import re
from datetime import UTC, datetime
from fnmatch import fnmatchcase

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

FACT_COLUMNS = ("country", "params_billions", "weights_url")
WAYS_OF_COUNTING = ("exclude-*", "no-*", "dedup*", "de-duplicate*", "overall*", "*style-control")
SUMMARY = re.compile(r"(overall|average|avg|mean|total)(-score)?")
# Only a tool's results have groups of tasks, and only they give a task's snapshots a scale.
BOARDS = """
    SELECT name, source, title,
        EXISTS (SELECT 1 FROM snapshot WHERE board_id = board.id AND scale != '')
    FROM board"""
DESCRIBE = """
    UPDATE board SET kind = :kind, parent = :parent, topic = :topic, in_mean = :in_mean
    WHERE name = :name"""
FUTURE_FETCHES = """
    SELECT id AS fetch, file_id AS file, day AS wrong, date(fetched_at) AS real FROM fetch
    WHERE day > date(:today, '+2 days') AND day > date(fetched_at, '+2 days')"""
MOVED_BOARDS = "board_id IN (SELECT board_id FROM snapshot WHERE fetch_id = :fetch)"
MOVE_TO_REAL_DAY = (
    "UPDATE fetch SET day = :real WHERE id = :fetch",
    # The wrong day may have hidden later copies, so the newest is to be read again.
    "UPDATE file SET parser = '' WHERE id = :file",
    "UPDATE file SET changed_day = :real WHERE id = :file AND changed_day = :wrong",
    # The real day's revisions are set aside, and numbered again in the order of fetching.
    f"""UPDATE snapshot SET day = :real, revision = -id
        WHERE (fetch_id = :fetch AND day = :wrong) OR (day = :real AND {MOVED_BOARDS})""",
    """UPDATE snapshot SET revision = (
            SELECT count(*) FROM snapshot AS other
            WHERE (other.board_id, other.day) = (snapshot.board_id, snapshot.day)
            AND (other.fetch_id, other.id) < (snapshot.fetch_id, snapshot.id))
        WHERE revision < 0""",
    # A day has one price list, so one that is already there stays.
    """DELETE FROM price WHERE file_id = :file AND day = :wrong
        AND EXISTS (SELECT 1 FROM price WHERE file_id = :file AND day = :real)""",
    "UPDATE price SET day = :real WHERE file_id = :file AND day = :wrong",
    "UPDATE sighting SET first_day = :real WHERE file_id = :file AND first_day = :wrong",
    "UPDATE sighting SET last_day = :real WHERE file_id = :file AND last_day = :wrong",
)


def upgrade() -> None:
    connection = op.get_bind()
    _gather_facts(connection)
    _describe_boards(connection)
    _mend_future_days(connection)


def _gather_facts(connection: sa.Connection) -> None:
    """The table is made anew, as SQLite before 3.35 cannot drop a column."""
    rows = []
    for row in map(dict, connection.execute(sa.text("SELECT * FROM listing")).mappings()):
        facts = {name: value for name in FACT_COLUMNS if (value := row.pop(name))}
        rows.append(row | {"facts": json.dumps(facts)})
    op.drop_table("listing")
    texts = ("source", "name", "variant", "maker", "label", "released", "listed", "facts")
    listing = op.create_table(
        "listing",
        sa.Column("id", sa.Integer(), primary_key=True),
        *(sa.Column(name, sa.String(), nullable=False) for name in texts),
    )
    op.create_index("ix_listing_source", "listing", ["source"])
    op.bulk_insert(listing, rows)


def _describe_boards(connection: sa.Connection) -> None:
    """Until now, all this was read out of a board's name and title."""
    for name in ("kind", "parent", "topic"):
        op.add_column("board", sa.Column(name, sa.String(), nullable=False, server_default=""))
    op.add_column("board", sa.Column("in_mean", sa.Boolean(), nullable=False, server_default="1"))
    for name, source, title, is_of_a_tool in connection.execute(sa.text(BOARDS)).all():
        parent, _, last = name.rpartition("/") if name.count("/") > 1 else ("", "", "")
        is_category = source == "arena" and parent
        is_in_a_group = is_of_a_tool and " (part of " in title
        described = {
            "name": name,
            "kind": _kind(name, source, parent, last),
            "parent": parent,
            "topic": title.partition(": ")[2] if is_category else "",
            "in_mean": bool(is_category or not (is_in_a_group or SUMMARY.fullmatch(last))),
        }
        connection.execute(sa.text(DESCRIBE), described)


def _kind(name: str, source: str, parent: str, last: str) -> str:
    if source == "arena" and parent:
        is_a_way = any(fnmatchcase(last, way) for way in WAYS_OF_COUNTING)
        return "recount" if is_a_way or parent == "arena/text" else "category"
    is_overall = source in ("arena", "arena-archive", "aa") or name == "epoch/eci"
    return "overall" if is_overall else "benchmark"


def _mend_future_days(connection: sa.Connection) -> None:
    """Release 1.0.0 believed any Date header, and a day from the future stays the newest."""
    today = {"today": str(datetime.now(UTC).date())}
    for fetch in connection.execute(sa.text(FUTURE_FETCHES), today).mappings().all():
        for statement in MOVE_TO_REAL_DAY:
            connection.execute(sa.text(statement), dict(fetch))
