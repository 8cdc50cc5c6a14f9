"""Doubts that meet each other, come back, or arrive several days at a time."""

from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support.serving import (
    CLIPS,
    GOOD,
    INDEX,
    MODELS_DEV,
    NEXT,
    SECONDS,
    SIZES,
    VIDEO,
    described,
    doubts,
    figures,
    index,
    llms,
    new_day,
    of,
    videos,
)
from tests.support.world import DAY, LLMS, VIDEOS, Made, World, arena_rows, as_parquet

LEAP = videos("Lake 1", index=170)


def history(*days):
    """Text-to-video, with these models on each of the next days."""
    rows = [
        row for n, models in enumerate(days) for row in arena_rows(models, [NEXT + timedelta(n)])
    ]
    return {VIDEO: as_parquet(arena_rows(VIDEOS) + rows)}


def test_a_leap_does_not_get_in_with_a_loss_that_is_accepted(serve, fetched):
    serve(index(LLMS[4:]), status=3)
    serve(index(llms("River 1", index=1450)[4:]), "--accept", days=2, status=3)
    assert figures(fetched, INDEX)[0][0] == 15


def test_another_doubt_hinders_no_correction_and_hides_no_older_file(serve, fetched):
    quiet = llms("Tower 1", index=110)
    for days, models in enumerate((quiet, [*quiet, Made("River 9", NEXT, 171, "MIT")], quiet), 1):
        serve(index(models), days=days)
    assert (figures(fetched, INDEX)[0], doubts(fetched)) == (GOOD[INDEX], [("score", "Tower 1")])
    serve(index([replace(m, index=m.index + 0.5) for m in LLMS[:-2]]), days=4, status=3)
    assert "serves older data" in figures(fetched, INDEX)[1]


@pytest.mark.parametrize("was_seen", [True, False])
def test_a_bad_day_never_counts_though_its_file_keeps_it(serve, fetched, was_seen):
    if was_seen:
        serve(history(LEAP), status=3)
    assert serve(history(LEAP, LEAP, VIDEOS), days=3) == ""
    serve(history(LEAP, LEAP, VIDEOS, VIDEOS), days=4)
    for _ in range(2):
        gaps = [figures(fetched, CLIPS, "--on", DAY + timedelta(n))[0][0] for n in (1, 2, 3)]
        assert (gaps, fetched.sql("SELECT * FROM scores WHERE score = 1510")) == ([60] * 3, [])
        (fetched.home / "tracker.db").unlink()
        fetched("rebuild")


def test_a_row_that_was_absent_is_no_newcomer(serve, fetched):
    leap = llms("Tower 1", index=175)
    serve(index([model for model in LLMS if model.name != "Tower 1"]))
    serve(index(leap), days=2, status=3)
    assert figures(fetched, INDEX)[0] == GOOD[INDEX]


def test_a_blank_does_not_make_the_next_value_a_first_one(serve, fetched):
    serve(of(SIZES, llms("River 1", billions=None)))
    serve(of(SIZES, llms("River 1", billions=7)), days=2, status=3)
    assert fetched.json("models", "River 1")["params_billions"] == 2000


def test_a_label_that_is_taken_back_and_comes_again_can_still_get_in(serve, fetched):
    opened = new_day(videos("Studio 3", licence="MIT"))
    for days, files, status in (
        (1, opened, 3),
        (2, new_day(VIDEOS), 0),
        (3, opened, 3),
        (17, opened, 0),
    ):
        serve(files, days=days, status=status)
    assert fetched.json("models", "Studio 3")["openness"] == "open"


def test_a_slow_clock_shortens_no_wait_and_ends_no_dispute(serve, fetched):
    wrong = index(World(llms("Tower 1", index=110)).changed("Castle 5", licence="MIT").llms)
    serve(wrong, days=11, clock=-10, status=3)
    serve(wrong, days=12, clock=-30, status=3)
    serve(wrong, days=24, status=3)
    assert len(doubts(fetched)) == 2
    serve(wrong | of(MODELS_DEV, LLMS), days=40)
    serve(wrong, days=41, clock=-2)
    assert doubts(fetched) == [("side", "Castle 5")]


def test_an_outage_does_not_start_the_days_of_a_loss_again(serve, mirror):
    files = {SECONDS: World(videos=VIDEOS[:3]).files()[SECONDS]}
    serve(files, status=3)
    mirror.faults = {SECONDS: [403]}
    serve(files, days=13, status=3)
    assert serve(files, days=15) == ""


def test_a_first_link_to_another_models_weights_is_held(serve, fetched):
    serve(described(Meadow1={"weights": [{"url": "https://huggingface.co/lab/River-1"}]}))
    assert doubts(fetched) == [("link", "lab/Meadow 1")]
