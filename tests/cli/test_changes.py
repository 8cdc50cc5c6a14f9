"""The events, and what follows the featured views."""

from dataclasses import replace
from datetime import date, timedelta

from tests.support.tracker import INVENTED
from tests.support.world import LLMS, Made, World

INDEX = 'board = "epoch/eci"\n'


def titles(tracker, *args):
    return {item["title"]: item for item in tracker.json("changes", *args)}


def feature(tracker, *headlines):
    tracker.write("config.toml", "".join(f"[[headline]]\n{keys}\n" for keys in headlines))


def test_changes_lists_the_feeds_events_from_a_day_on(invented):
    found, feed = invented.json("changes"), invented.page("feed.xml")
    assert [item["id"] in feed for item in found] == [True] * feed.count("<entry>")
    recent = invented("changes", "--since", "2026-08-01")
    days = {line[:10] for line in recent.out.splitlines()}
    assert days == {"2026-08-01", "2026-09-01"}
    assert "The data ends on 1 Sep 2026 for Epoch Capabilities Index" in recent.err
    assert invented.json("changes", "--since", "2027-01-01") == []
    assert "--since takes a day" in invented("changes", "--since", "May", status=2).err


def test_an_event_keeps_the_id_that_was_released(invented):
    found = titles(invented)["Meadow 3 matches Castle 3 on Epoch Capabilities Index"]
    assert found["id"] == "a5a58d08-e759-57ed-95fb-706e720e5e7e"


def test_a_leading_open_release_is_listed_though_its_weights_came_on_the_day(tracker, mirror):
    first = date(2026, 7, 1)
    pack = [Made(f"Creek {n}", first + timedelta(n), 145 - n, "MIT") for n in range(1, 11)]
    late = replace(pack[0], name="Puddle 1", released=date(2026, 8, 1), index=90)
    mirror.files = World([*LLMS, *pack, late]).files()
    tracker("fetch", *INVENTED)
    found = titles(tracker, "--since", first)
    assert found["The weights of Creek 1 are released"]["day"] == "2026-07-02"
    assert "No. 2 of the open models" in found["The weights of Creek 1 are released"]["detail"]
    assert "The weights of Creek 8 are released" in found
    assert not [title for title in found if "Creek 10" in title or "Puddle" in title]


def test_events_follow_the_featured_views(updated):
    usual = titles(updated)
    feature(updated, 'board = "epoch/gpqa-diamond"', f'{INDEX}tier = "permissive"')
    found = titles(updated)
    assert {item["board"] for item in found.values()} == {"epoch/gpqa-diamond", "epoch/eci"}
    assert [title for title in found if title.startswith("Meadow 3 matches Castle 3 on GPQA")]
    assert not [title for title in found if "River 1" in title and "Index" in title]
    narrow = "Meadow 3 becomes the best open model with a permissive licence on Epoch"
    assert found[f"{narrow} Capabilities Index"]["id"] not in str(usual)
    closed = "Castle 5 becomes the best closed model on Epoch Capabilities Index"
    assert found[closed]["id"] == usual[closed]["id"]


def test_a_flag_overrides_its_part_of_a_featured_view(updated):
    def views(*flags):
        return [(r["tier"], r["max_params_billions"]) for r in updated.json("gap", *flags)]

    feature(updated, f'{INDEX}tier = "permissive"\nmax_params = 500', f'{INDEX}tier = "commercial"')
    assert views() == [("permissive", 500), ("commercial", None)]
    assert views("--tier", "any") == [("any", 500), ("any", None)]
    assert views("--max-params", 40) == [("permissive", 40), ("commercial", 40)]
    assert views("--tier", "permissive", "--max-params", 40) == [("permissive", 40)]
