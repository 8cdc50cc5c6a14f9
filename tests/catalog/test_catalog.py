"""How models are classed, through the command line."""

from datetime import date

import pytest

from tests.support.world import (
    DAY,
    ECI,
    LLMS,
    Made,
    arena_path,
    arena_rows,
    as_csv,
    as_parquet,
    eci_rows,
)  # fmt: skip
from tracker.catalog import curated
from tracker.catalog.names import key

JULY, AUGUST = date(2026, 7, 1), date(2026, 8, 1)
NEW = Made("Spring 9", date(2026, 6, 25), 155, "MIT")


@pytest.fixture
def arena(tracker, mirror):
    """Fetches Arena alone, with a text board of the invented models and some more rows."""

    def fetch(*rows):
        mirror.files[arena_path("text")] = as_parquet([*arena_rows(LLMS), *rows])
        tracker("fetch", "--source=arena")
        return tracker

    return fetch


def leaders(tracker, *args):
    reading = tracker.json("gap", "arena/text", *args)
    return reading["closed"]["name"], reading["open"]["name"]


def review(tracker, kind):
    return {
        item["name"]: item["detail"]
        for item in tracker.json("models", "--review")
        if item["kind"] == kind
    }


def test_each_model_is_classed_on_its_own_evidence_and_not_by_its_maker(arena):
    hosted = Made("Meadow 9 Max", JULY, 158)
    assert leaders(arena(*arena_rows([NEW, hosted])), "--on", "2026-08-01") == (
        "Meadow 9 Max",
        "Spring 9",
    )


@pytest.mark.parametrize("label", ["", "-", "Unknown", None])
def test_a_blank_label_is_unknown_and_never_open(arena, label):
    tracker = arena(*(row | {"license": label} for row in arena_rows([NEW])))
    for labels in ("catalog", "source"):
        reading = tracker.json("gap", "arena/text", "--labels", labels)
        assert (reading["open"]["name"], reading["would_lead"]) == (
            "River 1",
            [{"name": "Spring 9", "unknown": "openness"}],
        )
    assert tracker.json("models", "--review")[0]["name"] == "Spring 9"


def test_a_change_of_label_dates_the_weights(arena):
    closed = [row | {"license": "Proprietary"} for row in arena_rows([NEW], [JULY])]
    tracker = arena(*closed, *arena_rows([NEW], [AUGUST, DAY]))
    assert leaders(tracker, "--on", "2026-07-31") == ("Spring 9", "River 1")
    assert leaders(tracker, "--on", "2026-08-01") == ("Castle 4", "Spring 9")
    assert tracker.json("models", "spring-9")["weights_date"] == "no later than 2026-08-01"


def test_a_label_that_upstream_takes_back_leaves_no_trace(arena):
    closed = [row | {"license": "Proprietary"} for row in arena_rows([NEW])]
    arena(*closed[:-1], *arena_rows([NEW], [DAY]))
    assert arena(*closed).json("models", "Spring 9")["openness"] == "closed"


@pytest.mark.parametrize(("seen", "side"), [(DAY, "closed"), (date(2026, 12, 1), "open")])
def test_a_curated_closed_gives_way_only_to_a_later_sighting_as_open(arena, mirror, seen, side):
    mirror.day = seen
    others = arena_rows(LLMS, [seen]) if seen > DAY else []
    tracker = arena(*others, *arena_rows([Made("GLM-5.4", JULY, 155, "MIT")], [seen]))
    assert tracker.json("models", "GLM-5.4")["openness"] == side
    assert "GLM-5.4" in review(tracker, "conflict")


def test_a_rename_keeps_the_first_appearance(arena):
    slug, display = Made("keep-4-6-high", JULY, 170), Made("Keep 4.6 (High)", JULY, 170)
    top = Made("Spring 9", JULY, 165, "MIT")
    tracker = arena(
        *arena_rows([top]), *arena_rows([slug], [JULY, AUGUST]), *arena_rows([display], [DAY])
    )
    reading = tracker.json("gap", "arena/text")
    assert (reading["lag_since"], reading["lag_days"], reading["absent"]) == (
        "Keep 4.6 (High)",
        62,
        [],
    )
    assert tracker.json("gap", "arena/text", "--labels=source")["lag_days"] == 0


def test_an_unknown_rename_is_listed_for_review(arena):
    old, new = Made("Codename", JULY, 140), Made("Launched 1", JULY, 140)
    tracker = arena(*arena_rows([old], [JULY, AUGUST]), *arena_rows([new], [DAY]))
    assert "Launched 1" in review(tracker, "likely rename")["Codename"]


def test_release_dates_come_from_another_source_and_end_the_lower_bound(tracker):
    tracker("fetch", "--source=arena")
    alone = tracker.json("gap", "arena/text")
    tracker("fetch", "--source=epoch")
    dated = tracker.json("gap", "arena/text")
    assert (alone["lag_days"], alone["lag_is_lower_bound"]) == (184, True)
    assert (dated["lag_days"], dated["lag_is_lower_bound"]) == (234, False)
    assert tracker.json("gap", "arena/text", "--labels=source")["lag_days"] == 184


@pytest.mark.parametrize(
    ("month", "released"),
    [("2026-01", "2026-01"), ("2026-03", "2026-03"), ("2026-06", "2026-03-01")],
)
def test_a_month_is_its_last_day_or_the_first_appearance(arena, month, released):
    tracker = arena()
    tracker.write("catalog.toml", f'[[model]]\nname = "Castle 4"\nrelease_date = "{month}"')
    reading = tracker.json("gap", "arena/text")
    assert (reading["lag_since_released"], reading["lag_days"]) == (
        released,
        213 if month == "2026-01" else 184,
    )


def test_dated_builds_join_their_model_only_if_released_on_its_day(tracker, mirror):
    builds = [
        Made("Castle 4 20260105", date(2026, 1, 10), 1),
        Made("Castle 3 Preview", date(2024, 11, 1), 1),
        *(Made(f"Castle 2 {stamp}", date(2024, 1, 10), 1) for stamp in ("2401", "2412")),
    ]
    mirror.files[ECI] = as_csv(eci_rows(LLMS + builds))
    tracker("fetch", "--source=epoch")
    assert [len(tracker.json("models", f"Castle {n}")["names"]) for n in (4, 3, 2)] == [2, 1, 1]


def test_the_users_catalog_is_on_top_and_the_conflict_is_shown(updated):
    before = updated.json("gap", "epoch/eci")
    updated.write(
        "catalog.toml", '[[model]]\nname = "river-1"\nopen = false\nevidence = "Our lawyers"'
    )
    after = updated.json("gap", "epoch/eci")
    assert (
        after["open"]["name"],
        updated.json("gap", "epoch/eci", "--labels=source")["open"]["name"],
    ) == ("Meadow 3", "River 1")
    assert after["catalog_hash"] != before["catalog_hash"]
    shown = updated("models", "River 1").out
    assert "closed  [catalog.toml] Our lawyers" in shown
    assert "CONFLICT  open  [epoch]" in shown


def test_a_user_can_teach_a_licence(arena):
    tracker = arena(*arena_rows([Made("Spring 9", JULY, 155, "spring-licence")]))
    tracker.write("catalog.toml", '[[model]]\nname = "Spring 9"\nopen = true')
    assert list(review(tracker, "unrecognised licence")) == ["spring-licence"]
    assert leaders(tracker, "--tier=commercial")[1] == "River 1"
    tracker.write(
        "catalog.toml",
        '[[licence]]\nname = "Spring License"\ntier = "commercial"\nexcludes = ["de"]',
    )
    assert [
        leaders(tracker, "--tier=commercial", f"--region={code}")[1]
        for code in ("US", "FR", "DE", "EU")
    ] == [
        "Spring 9",
        "Spring 9",
        "River 1",
        "River 1",
    ]


def test_an_override_that_matches_nothing_is_reported(updated):
    updated.write("catalog.toml", '[[model]]\nname = "Castel 4"\nopen = true')
    assert "Castel 4" in updated("gap", "epoch/eci").err
    assert list(review(updated, "unmatched override")) == ["Castel 4"]


def test_a_renamed_maker_keeps_its_models_and_country(arena):
    rows = arena_rows([NEW])
    tracker = arena(
        *(r | {"organization": "xAI"} for r in rows[:-1]), rows[-1] | {"organization": "SpaceXAI"}
    )
    model = tracker.json("models", "Spring 9")
    assert (model["maker"], model["country"]) == ("xAI", "US")


@pytest.mark.parametrize(
    ("board", "flags", "best"),
    [
        ("arena/text-to-video", "", "Lake 1"),
        ("arena/text-to-video", "--tier=permissive", "Brook 1"),
        ("arena/text-to-video", "--region=fr", "Brook 1"),
        ("arena/text-to-video", "--region=UK", "Brook 1"),
        ("arena/text-to-video", "--region=US --tier=commercial", "Lake 1"),
        ("epoch/eci", "--max-params=1000", "Meadow 3"),
        ("epoch/eci", "--max-params=40 --tier=permissive", "Meadow 2"),
    ],
)
def test_views(invented, board, flags, best):
    assert invented.json("gap", board, *flags.split())["open"]["name"] == best


def test_models_searches_names_makers_and_licences(invented):
    assert [model["name"] for model in invented.json("models", "meadow mit")] == [
        "Meadow 1",
        "Meadow 2",
    ]
    assert "No model matches" in invented("models", "no such thing", status=1).err


def test_every_shipped_fact_has_evidence_a_known_licence_and_one_model(tmp_path):
    shipped = curated.load(tmp_path / "none.toml")
    for _, entry in shipped.models:
        assert entry.evidence, entry.name
        assert not entry.licence or shipped.licence(entry.licence).kind == "known", entry.name
        assert {shipped.aliases[key(name)] for name in (entry.name, *entry.aliases)} == {
            key(entry.name)
        }
    assert all(licence.url for licence in shipped.licences)
    names = {entry.name for _, entry in shipped.models}
    assert len({key(name) for name in names}) == len(names)


@pytest.mark.parametrize(
    ("name", "label", "side"),
    [
        ("Spring 9", "Spring Terms", "closed"),
        ("Spring 9", "MIT", "open"),
        ("Sora 2", "Spring Terms", "closed"),
        ("Sora 2", "MIT", "open"),
    ],
)
def test_only_a_known_licence_turns_a_closed_model_open(arena, name, label, side):
    before, after = Made(name, JULY, 170), Made(name, JULY, 170, label)
    reading = arena(*arena_rows([before], [JULY]), *arena_rows([after], [DAY])).json(
        "gap", "arena/text"
    )
    assert reading[side]["name"] == name
    assert any(note.startswith("Disputed") for note in reading["notes"]) == (
        name == "Sora 2" and side == "open"
    )


def test_a_release_date_after_the_table_cannot_move_its_current_day(updated):
    updated.write("catalog.toml", '[[model]]\nname = "Castle 4"\nrelease_date = 2027-03-05')
    reading = updated.json("gap", "epoch/eci")
    assert (reading["day"], reading["lag_days"], reading["lag_is_lower_bound"]) == (
        str(DAY),
        234,
        True,
    )


def test_its_own_maker_and_size_leave_a_name_the_same_model(arena):
    same = ["Moonshot Kimi K3 2.8T", "moonshot-ai-kimi-k3-max", "Kimi K3 (2.8T)"]
    others = ["Kimi K3 2.7T", "Kimi K3 A104B", "DeepSeek Kimi K3", "Moonshot Kimi K3 Mini 2.8T"]
    made = [Made(name, JULY, 110, "MIT") for name in same + others]
    hosted = Made("Moonshot Kimi K3", JULY, 111)
    sized = [Made(name, JULY, 90, "MIT") for name in ("Meadow 2 30B", "Meadow 1 7B", "Meadow 1 3B")]
    tracker = arena(*arena_rows([*made, hosted, *sized]))
    tracker("fetch", "--source=epoch", "--accept")
    model = tracker.json("models", same[0])
    assert (model["name"], model["licence"]) == ("Kimi K3", "Kimi K3 License")
    assert set(model["names"]) == {"Kimi K3", *same}
    assert tracker.json("models", "Meadow 2")["names"] == ["Meadow 2", "Meadow 2 30B"]
    assert tracker.json("models", "Meadow 1")["names"] == ["Meadow 1"]  # it may mean either size


def test_a_direction_override_is_no_part_of_a_name(arena):
    controls = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
    name = f"Spr{controls}ing 9"
    tracker = arena(*arena_rows([NEW], [AUGUST]), *arena_rows([Made(name, DAY, 155, "MIT")]))
    tracker("import", tracker.write("ours.csv", f"model,score\n{name},1\nCastle 4,2"), "--board=a")
    assert tracker.sql("SELECT DISTINCT name FROM listing WHERE name LIKE 'Spr%'") == [(NEW.name,)]
