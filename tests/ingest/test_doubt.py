"""Each way in which one wrong file once moved a headline, and the real leaps that must get in."""

import json
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

import pytest
import time_machine

from tests import one_cell, year
from tests.support.world import (
    ARENA_DAYS,
    BENCHMARKS,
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
    as_zip,
    benchmark_members,
    eci_rows,
)

INDEX, CLIPS = "epoch/eci", "arena/text-to-video"
TEXT, VIDEO = arena_path("text"), arena_path("text_to_video")
MODELS_DEV, PRICES = "models.dev/catalog.json", "openrouter.ai/api/v1/models"
SOURCES = {"epoch.ai": "epoch", "huggingface.co": "arena", "models.dev": "models-dev"}
GOOD = {INDEX: (15, 234), CLIPS: (60, 104), "arena/text": (45, 234)}
LATEST = "SELECT board, name, label, score FROM latest_scores ORDER BY 1, 2"
NEXT = DAY + timedelta(1)
# So that one model is no third of a side, which the guards would refuse.
WEAK = [Made(f"Hut {n}", date(2025, 9, 1), 10 + n, ("MIT", "Proprietary")[n % 2]) for n in range(4)]
NEWCOMER = Made("Castle 6", NEXT, 170)


def llms(name, **changes):
    return World().changed(name, **changes).llms


def videos(name, **changes):
    return World().changed(name, **changes).videos


def index(models, **cells):
    """`cells` are River 1's."""
    rows = [row | cells if row["Model"] == "River 1" else row for row in eci_rows(models)]
    return {ECI: as_csv(rows)}


def new_day(models, path=VIDEO, times=1, more=WEAK, **cells):
    """`cells` are Lake 1's."""
    past = LLMS if path == TEXT else VIDEOS
    rows = [
        row | cells if row["model_name"] == "Lake 1" else row
        for row in arena_rows(models + more, [NEXT])
    ]
    scaled = [row | {c: row[c] * times for c in row if c.startswith("rating")} for row in rows]
    return {path: as_parquet(arena_rows(past + WEAK) + scaled)}


def of(path, models):
    return {path: World(models).files()[path]}


def figures(tracker, board, *flags):
    reading = tracker.json("gap", board, *flags)
    return (reading["gap_points"], reading["lag_days"]), " ".join(reading["notes"])


@pytest.fixture
def serve(fetched, mirror):
    """Serves some files, and fetches their sources on a later day. Gives the warnings."""

    def fetch(files, *flags, status=0, days=1):
        mirror.files |= files
        mirror.day = DAY + timedelta(days)
        hosts = {path.partition("/")[0] for path in files}
        sources = sorted(f"--source={SOURCES.get(host, 'openrouter')}" for host in hosts)
        with time_machine.travel(datetime.combine(mirror.day, time(13), UTC)):
            return fetched("fetch", "--quiet", *sources, *flags, status=status).err

    return fetch


def test_impossible_scores_never_count_even_on_a_first_fetch(tracker, mirror):
    members = benchmark_members(LLMS)
    members["gpqa_diamond.csv"] = members["gpqa_diamond.csv"].replace(b"0.725", b"93")
    mirror.files |= index(LLMS, eci=1450) | {BENCHMARKS: as_zip(members)}
    (warning,) = tracker("fetch", "--quiet", "--source=epoch").err.splitlines()
    assert "River 1: its score lies outside its own interval" in warning
    reading = tracker.json("gap", INDEX)
    assert (reading["gap_points"], "River 1" in " ".join(reading["notes"])) == (24, True)
    assert tracker.json("gap", "epoch/gpqa-diamond")["open"]["name"] == "Meadow 3"
    assert "River 1: its score is a share of over 100%" in tracker("status", status=None).out
    mirror.files |= index([*LLMS, Made("Castle 6", DAY, 161)], eci=1450)
    assert tracker("fetch", "--quiet", "--source=epoch").err == ""


@pytest.mark.parametrize("released", [date(2062, 1, 10), DAY + timedelta(1)])
def test_a_release_after_the_files_day_is_dropped_and_its_model_named(tracker, mirror, released):
    mirror.files |= index([*LLMS, Made("Keep 1", released, 155)])
    assert "Keep 1: its release date" in tracker("fetch", "--quiet", "--source=epoch").err
    found, notes = figures(tracker, INDEX)
    assert (found, "could set the lag: Keep 1" in notes) == (GOOD[INDEX], True)


REFITTED = [replace(model, index=model.index + 0.5) for model in LLMS]
# The files, the board, the doubt's kind, and the gap after 14 days, if it gets in by time.
BAD = {
    "closed leader opens": (index(llms("Castle 5", licence="MIT")), INDEX, "side", None),
    "open leader closes": (index(llms("River 1", licence="Proprietary")), INDEX, "side", None),
    "anchor opens elsewhere": (
        of(MODELS_DEV, llms("Castle 4", licence="MIT")),
        INDEX,
        "side",
        None,
    ),
    "video leader opens": (new_day(videos("Studio 3", licence="MIT")), CLIPS, "side", None),
    "licence widens": (
        new_day(videos("Lake 1", licence="MIT"), arena_path("image_to_video")),
        CLIPS,
        "licence",
        None,
    ),
    "older index": (index(REFITTED[:-2]), INDEX, "rollback", None),
    "older history": (
        {VIDEO: as_parquet(arena_rows(VIDEOS + WEAK, ARENA_DAYS[:-2]))},
        CLIPS,
        "rollback",
        None,
    ),
    "leader missing": (index([m for m in LLMS if m.name != "River 1"]), INDEX, "vanished", 24),
    "leader impossible": (new_day(VIDEOS, rating=14603.0), CLIPS, "vanished", 270),
    "three rows": (new_day(VIDEOS[:3], more=[]), CLIPS, "vanished", 120),
    "score leaps": (index(llms("River 1", index=158)), INDEX, "score", 2),
    "interval leaps": (index(LLMS, eci_ci_high=1460), INDEX, "score", 15),
    "absurd newcomer": (index([*LLMS, replace(NEWCOMER, index=1700)]), INDEX, "score", 1555),
    "date leaps": (index(llms("Castle 4", released=date(2016, 1, 10))), INDEX, "date", 15),
    "index times ten": (index([replace(m, index=m.index * 10) for m in LLMS]), INDEX, "scale", 150),
    "ratings over 100": (new_day(VIDEOS, times=0.01), CLIPS, "scale", 0.6),
}


@pytest.mark.parametrize("case", BAD)
def test_a_change_with_no_ordinary_cause_is_held_and_said_to_be(serve, fetched, case):
    files, board, kind, later_gap = BAD[case]
    assert "In doubt since 2 Sep 2026" in serve(files, status=3)
    assert "In doubt since 2 Sep 2026" in serve(files, status=3, days=14)
    (gap, lag_days), notes = figures(fetched, board)
    # Where only a label is held, the new day gets in.
    assert (gap, lag_days - GOOD[board][1] in (0, 1)) == (GOOD[board][0], True)
    assert notes.count("In doubt") == 1
    assert {kind} == {kind for (kind,) in fetched.sql("SELECT kind FROM doubt")}
    serve(files, status=0 if later_gap else 3, days=15)
    (later, _), notes = figures(fetched, board)
    assert (round(later, 6), "In doubt" in notes) == (later_gap or gap, not later_gap)


def test_a_doubt_is_listed_survives_a_rebuild_and_ends_when_mended(serve, fetched, mirror):
    good, before = mirror.files[ECI], fetched.sql(LATEST)
    serve(BAD["closed leader opens"][0], status=3)
    fetched("rebuild")
    assert fetched.sql(LATEST) == before
    assert fetched.json("models", "Castle 5")["openness"] == "closed"
    assert [i["name"] for i in fetched.json("models", "--review") if i["kind"] == "in doubt"] == [
        "Castle 5"
    ]
    (health,) = [h for h in fetched.json("status", status=3) if h["state"] == "in doubt"]
    assert [(d["name"], d["was"], d["now"]) for d in health["doubts"]] == [
        ("Castle 5", "closed", "open")
    ]
    assert "not by time" in fetched("status", status=3).out
    assert serve({ECI: good}, days=2) == ""
    assert figures(fetched, INDEX)[0] == GOOD[INDEX]


@pytest.mark.usefixtures("blank_pngs")
def test_the_site_keeps_the_last_good_figure_and_says_why(updated, mirror):
    feed = updated.page("feed.xml")
    mirror.files |= BAD["closed leader opens"][0]
    updated("update", "--source=epoch", status=3)
    assert "15.0 index points behind" in updated.page("index.html")
    for page in ("index.html", "boards/epoch/eci.html", "status.html", "data/latest.json"):
        assert "now lists Castle 5 as open" in updated.page(page), page
    assert updated.page("feed.xml").count("<entry>") == feed.count("<entry>")


def test_a_wrong_label_holds_back_nothing_else_and_outlasts_its_lead(serve, fetched):
    wrong = llms("Castle 5", licence="MIT")
    serve(index(wrong), status=3)
    later = [*wrong, NEWCOMER, Made("River 2", NEXT, 165, "MIT")]
    assert "Castle 5" in serve(index(later), status=3, days=40)
    assert figures(fetched, INDEX)[0] == (5, 0)
    assert fetched.json("models", "Castle 5")["openness"] == "closed"


@pytest.mark.parametrize("at_once", [True, False])
def test_a_second_source_confirms_weights(serve, fetched, at_once):
    models = llms("Castle 4", licence="MIT")
    first = new_day(models, TEXT)
    if not at_once:
        serve(first, status=3)
    assert serve(of(MODELS_DEV, models) | (first if at_once else {})) == ""
    assert figures(fetched, "arena/text")[0] == (30, 1)
    assert fetched.sql("SELECT * FROM doubt WHERE ended_at IS NULL") == []


@pytest.mark.parametrize("is_wrong_first", [True, False])
def test_a_new_leader_is_not_open_on_one_word_against_another(serve, fetched, is_wrong_first):
    right, wrong = [*LLMS, NEWCOMER], [*LLMS, replace(NEWCOMER, licence="MIT")]
    if is_wrong_first:
        serve(new_day(wrong, TEXT))
        serve(of(MODELS_DEV, right))
    else:
        serve(index(wrong) | of(MODELS_DEV, right), status=3)
    assert fetched.json("models", "Castle 6")["openness"] == "closed"


def test_a_label_that_would_only_lengthen_the_lag_is_held(serve, fetched):
    serve(index(llms("Castle 1", licence="MIT")), status=3, days=9)
    assert figures(fetched, INDEX)[0] == GOOD[INDEX]


def test_accept_ends_a_doubt_at_once_and_upstream_may_still_mend_it(serve, fetched, mirror):
    good, (files, *_) = mirror.files[ECI], BAD["score leaps"]
    serve(files, status=3)
    assert serve(files, "--accept") == ""
    assert figures(fetched, INDEX)[0][0] == 2
    assert serve({ECI: good}, days=2) == ""
    assert figures(fetched, INDEX)[0] == GOOD[INDEX]


def test_the_clock_is_of_one_wrong_value_that_upstream_still_serves(serve, fetched, mirror):
    serve(index(llms("River 1", index=158)), status=3)
    other = index(llms("River 1", index=180))
    assert "since 11 Sep" in serve(other, status=3, days=10)
    mirror.faults = {ECI: 403}
    assert "since 11 Sep" in serve(other, status=3, days=30)
    assert figures(fetched, INDEX)[0] == GOOD[INDEX]


def test_a_held_copy_that_is_lost_is_fetched_again(serve, fetched):
    files = BAD["score leaps"][0]
    serve(files, status=3)
    for path in fetched.home.glob("raw/epoch/*.gz"):
        path.unlink()
    serve(files, status=None, days=15)
    serve(files, days=16)
    assert figures(fetched, INDEX)[0][0] == 2


@pytest.mark.parametrize("price", [0.0015, 1500])
def test_a_price_that_is_off_by_orders_of_magnitude_is_held_alone(serve, fetched, price):
    def prices():
        query = (
            "SELECT name, usd_per_million_input, max(day) FROM prices WHERE source = ? GROUP BY 1"
        )
        found = {name: usd for name, usd, _ in fetched.sql(query, "openrouter")}
        return found["lab/River 1"], found["lab/Castle 5"]

    listed = json.loads(of(PRICES, llms("Castle 5", price=2))[PRICES])
    listed["data"][-2]["pricing"]["prompt"] = f"{price / 1e6:.12f}"
    assert "lab/River 1 a price far" in serve({PRICES: as_json(listed)}, status=3)
    assert prices() == (1.5, 2)
    serve({PRICES: as_json(listed)}, days=15)
    assert prices() == (pytest.approx(price), 2)


def test_a_withdrawn_newest_day_stops_counting_and_may_come_back(serve, fetched):
    good = as_parquet(arena_rows(VIDEOS + WEAK))
    bad = new_day([*VIDEOS, Made("Lake 9", NEXT, 170, "MIT")])
    newest = "SELECT DISTINCT day FROM latest_scores WHERE board = ?"
    serve(bad)
    entries = fetched.sql("SELECT count(*) FROM entry")
    assert serve({VIDEO: good}, days=2) == ""
    fetched("rebuild")
    assert figures(fetched, CLIPS)[0] == GOOD[CLIPS]
    assert fetched.sql(newest, CLIPS) == [(str(DAY),)]
    assert fetched.sql("SELECT count(*) FROM entry") == entries
    serve(bad, days=3)
    assert figures(fetched, CLIPS)[0] == (-60, 0)


def test_a_bad_day_gets_in_as_history_once_a_good_one_follows(serve, fetched):
    rows = arena_rows(VIDEOS) + arena_rows(VIDEOS[:-1], [NEXT])
    serve({VIDEO: as_parquet(rows)}, status=3)
    serve({VIDEO: as_parquet(rows + arena_rows(VIDEOS, [NEXT + timedelta(1)]))}, days=2)
    assert figures(fetched, CLIPS)[0] == (60, 106)


MOVED = [
    replace(m, released=m.released - timedelta(191)) if m.name == "Castle 4" else m
    for m in REFITTED
]
REAL = {
    "far above the field": (new_day([*VIDEOS, Made("Studio 4", NEXT, 150 + 242 / 3)]), CLIPS, 302),
    "open model cuts the gap": (new_day([*VIDEOS, Made("Lake 2", NEXT, 149, "MIT")]), CLIPS, 3),
    "new variant": (
        new_day([*VIDEOS, replace(VIDEOS[-2], name="Studio 3 (audio)", index=170)]),
        CLIPS,
        120,
    ),
    "leader renamed": (new_day(VIDEOS, model_name="Loch Ness"), CLIPS, 60),
    "leader replaced": (index([*LLMS[:-1], NEWCOMER]), INDEX, 25),
    "new anchor": (new_day([replace(m, index=m.index + 20) for m in VIDEOS], more=[]), CLIPS, 60),
    "refit drops and redates": (index(MOVED[2:]), INDEX, 15),
    "label that moves nothing": (new_day(videos("Studio 1", licence="MIT")), CLIPS, 60),
}


@pytest.mark.parametrize("case", REAL)
def test_a_change_with_an_ordinary_cause_gets_in(serve, fetched, case):
    files, board, gap = REAL[case]
    assert serve(files) == ""
    reading = fetched.json("gap", board)
    assert (reading["gap_points"], reading["snapshot_day"]) == (pytest.approx(gap), str(NEXT))


def test_a_day_that_holds_only_the_top_twenty_gets_in(serve, fetched):
    more = [Made(f"Keep {n}", DAY, 137 + n / 4) for n in range(20)]
    rows = arena_rows([*LLMS, *more])
    serve({TEXT: as_parquet(rows)})
    top = sorted([*LLMS, *more], key=lambda model: model.index)[-20:]
    assert serve({TEXT: as_parquet(rows + arena_rows(top, [NEXT]))}) == ""
    assert figures(fetched, "arena/text")[0] == (45, 235)


def test_one_changed_cell_never_gives_a_wrong_headline(tracker, mirror):
    outcomes = {what: found for found, what in one_cell.run(tracker, mirror, range(16))}
    assert [what for what, found in outcomes.items() if found == "WRONG"] == []
    assert {"stayed", "held"} <= set(outcomes.values())


def test_a_year_with_nobody_watching_shows_no_wrong_headline(tracker, mirror):
    counts = year.run(tracker, mirror, step=9, builds=())
    kinds = ("side", "date", "price", "score", "vanished", "scale", "rollback")
    assert [kind for kind in kinds if not counts[f"doubts: {kind}"]] == []
    assert len(list(tracker.home.glob("raw/arena/*.*"))) <= 8
    assert len(list(tracker.home.glob("raw/epoch/*.gz"))) <= 7 + 13
