"""Mends the days that release 1.0.0 took from a wrong Date header."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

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
    _mend_future_days(op.get_bind())


def _mend_future_days(connection: sa.Connection) -> None:
    """Release 1.0.0 believed any Date header, and a day from the future stays the newest."""
    today = {"today": str(datetime.now(UTC).date())}
    for fetch in connection.execute(sa.text(FUTURE_FETCHES), today).mappings().all():
        for statement in MOVE_TO_REAL_DAY:
            connection.execute(sa.text(statement), dict(fetch))
