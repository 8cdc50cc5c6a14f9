"""What the migrations do for the homes of earlier releases."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.tracker import ROOT


def old_home(tracker, release, script=""):
    shutil.unpack_archive(ROOT / f"tests/homes/{release}.zip", tracker.home)
    with closing(sqlite3.connect(tracker.home / "tracker.db")) as database:
        database.executescript(script)


def test_a_first_release_home_gains_the_index_that_rebuild_needs(tracker):
    old_home(tracker, "1.0.0")
    assert not (tracker.home / "raw/index.json").exists()
    reading = tracker.json("gap", "epoch/eci")
    (tracker.home / "tracker.db").unlink()
    tracker("rebuild")
    assert tracker.json("gap", "epoch/eci")["gap_points"] == reading["gap_points"]


def test_a_day_that_came_from_a_date_far_ahead_is_moved_to_the_day_of_its_fetch(tracker):
    # The index's first fetch said 2062. A later one, on the true day, must stay the last word.
    old_home(
        tracker,
        "1.0.0",
        """
        UPDATE fetch SET day = '2062-01-01', fetched_at = '2026-09-20T12:00:00+00:00'
            WHERE url LIKE '%eci_scores.csv' OR url LIKE '%openrouter.ai/api/v1/models';
        UPDATE snapshot SET day = '2062-01-01', revision = id
            WHERE fetch_id IN (SELECT id FROM fetch WHERE day = '2062-01-01');
        UPDATE file SET changed_day = '2062-01-01'
            WHERE id IN (SELECT file_id FROM fetch WHERE day = '2062-01-01');
        UPDATE OR REPLACE price SET day = '2062-01-01'
            WHERE file_id IN (SELECT file_id FROM fetch WHERE day = '2062-01-01');
        UPDATE sighting SET last_day = '2062-01-01'
            WHERE file_id IN (SELECT file_id FROM fetch WHERE day = '2062-01-01');
        INSERT INTO fetch SELECT 900, file_id, url, fetched_at, '2026-09-20', 'later', '[]', '[]'
            FROM fetch WHERE url LIKE '%eci_scores.csv' LIMIT 1;
        INSERT INTO snapshot SELECT 900, id, '2026-09-20', 0, 900, 'later', ''
            FROM board WHERE name = 'epoch/eci';
        INSERT INTO entry SELECT 900, row, listing_id, score + 1, NULL, NULL, NULL FROM entry
            WHERE snapshot_id = (SELECT max(id) FROM snapshot WHERE day = '2062-01-01');
        """,
    )
    prices, snapshots = (tracker.sql(f"SELECT count(*) FROM {t}") for t in ("price", "snapshot"))
    assert tracker.json("gap", "epoch/eci")["snapshot_day"] == "2026-09-20"
    current = "SELECT checksum FROM snapshots WHERE board = 'epoch/eci' AND is_current"
    assert tracker.sql(current) == [("later",)]
    assert [tracker.sql(f"SELECT count(*) FROM {t}") for t in ("price", "snapshot")] == [
        prices,
        snapshots,
    ]
    for column in ("day FROM price", "last_day FROM sighting", "changed_day FROM file"):
        assert tracker.sql(f"SELECT {column} ORDER BY 1 DESC LIMIT 1") == [("2026-09-20",)]


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
def test_old_boards_are_described_as_their_parsers_now_describe_them(tracker, invented, release):
    query = "SELECT name, kind, parent, topic, in_mean FROM board WHERE source != 'local'"
    old_home(tracker, release)
    tracker("boards")
    migrated = set(tracker.sql(query))
    assert {kind for _, kind, *_ in migrated} == {"overall", "benchmark", "category"}
    assert migrated <= set(invented.sql(query))


@pytest.mark.parametrize(("scale", "in_mean"), [("acc", False), ("", True)])
def test_only_a_tools_task_was_ever_a_part_of_a_group(tracker, scale, in_mean):
    old_home(
        tracker,
        "1.1.0",
        f"""
        UPDATE board SET title = 'kept: sql (part of exam)' WHERE name = 'local/kept/sql';
        UPDATE snapshot SET scale = '{scale}'
            WHERE board_id = (SELECT id FROM board WHERE name = 'local/kept/sql');
        """,
    )
    tracker("boards")
    query = "SELECT parent, in_mean FROM board WHERE name = 'local/kept/sql'"
    assert tracker.sql(query) == [("local/kept", in_mean)]


def test_the_facts_of_old_listings_stay_exact(tracker):
    facts = {"country": "Côte d’Ivoire", "params_billions": 0.1 + 0.2, "weights_url": "https://a.b"}
    changes = ", ".join(f"{name} = {value!r}" for name, value in facts.items())
    old_home(tracker, "1.1.0", f"UPDATE listing SET {changes} WHERE id = 1")
    scores = tracker.sql("SELECT * FROM scores")
    tracker("boards")
    assert json.loads(tracker.sql("SELECT facts FROM listing WHERE id = 1")[0][0]) == facts
    assert tracker.sql("SELECT * FROM scores") == scores
    assert tracker.sql("PRAGMA foreign_key_check") == []
