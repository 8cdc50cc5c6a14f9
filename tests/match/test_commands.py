"""`match` and `compare`, on the invented world and on the real recordings."""

import pytest


def names(models):
    return [model["name"] for model in models]


def name(model):
    return model and model["name"]


def test_match_leads_with_a_sentence_and_gives_the_picks(invented):
    found = invented.json("match", "tower-1")
    assert (found["board"], found["model"]["name"]) == ("epoch/eci", "Tower 1")
    assert names(found["matches"]) == ["River 1", "Meadow 3"]
    assert (name(found["cheapest"]), found["cheapest"]["usd_per_million"]) == ("Meadow 3", 0.5)
    assert found["smallest"]["memory_gigabytes"] == {"16": 800, "8": 400, "4": 200}
    assert found["days_to_match"] == 0
    text = invented("match", "tower", "1").out
    assert text.startswith(found["sentence"])
    assert "800 / 400 / 200 GB" in text
    assert "not a cost per task" in text


def test_what_a_view_leaves_out_is_named_with_the_reason(invented):
    found = invented.json("match", "Castle 3", "--max-params", 40)
    assert (found["matches"], found["first"], found["days_to_match"]) == ([], None, None)
    assert [(m["name"], m["reason"]) for m in found["left_out"]] == [
        ("River 1", "it has 2,000B parameters"),
        ("Meadow 3", "it has 400B parameters"),
    ]
    assert "the nearest, Meadow 2, is 14.0 index points short" in found["sentence"]


def test_a_video_model_is_matched_on_its_own_board(invented):
    found = invented.json("match", "studio 2")
    assert (found["board"], names(found["matches"])) == ("arena/text-to-video", ["Lake 1"])
    assert (found["model"]["usd_per_second"], found["model"]["usd_per_million"]) == (0.2, None)
    assert "excludes the European Union" in invented("match", "studio 2", "--region=de").out


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        (["match", "castle"], 1, "Castle 5, Castle 4"),
        (["match", "castel 4"], 1, "Nearest: Castle 4"),
        (["match", " "], 1, "Give a model's name"),
        (["match", "Studio 1", "--board=epoch/eci"], 1, "On epoch/eci: Studio 1 is not rated"),
        (["compare", "Castle 4", "castle-4"], 2, "Both names mean Castle 4"),
    ],
)
def test_wrong_input_is_explained(invented, args, status, words):
    assert words in invented(*args, status=status).err


def test_compare_keeps_the_order_asked_and_leaves_out_private_sources(invented):
    boards = {
        row["board"]: row for row in invented.json("compare", "Meadow 3", "Castle 3")["boards"]
    }
    assert (boards["epoch/eci"]["scores"], boards["epoch/eci"]["is_tie"]) == ([136, 135], True)
    assert boards["arena/text-style-control/math"]["kind"] == "category"
    assert not {"aa/intelligence", "epoch/arc-agi"} & boards.keys()
    assert "(private)" in invented("compare", "Meadow 3", "Castle 3", "--private").out
    assert "little evidence" in invented("compare", "Meadow 3", "Castle 3").out
    assert invented.json("compare", "Meadow 3", "Studio 1")["boards"] == []


def test_a_private_board_is_used_only_when_named(invented):
    found = invented.json("match", "Castle 3", "--board=aa/intelligence")
    assert (found["model"]["score"], names(found["matches"])) == (45, ["River 1", "Meadow 3"])
    assert invented.json("match", "Castle 3")["head_to_head"][0]["benchmark"]["shared"] == 1


def test_the_users_own_board(updated):
    rows = "model,errors,open\nOurs X,3,false\nCastle 4,9,\nMeadow 2,2,\nMeadow 3,5,"
    flags = ["--board=ours", "--score-column=errors", "--lower-is-better"]
    updated("import", updated.write("ours.csv", rows), *flags)
    assert names(updated.json("match", "Castle 4", "--board=local/ours")["matches"]) == [
        "Meadow 2",
        "Meadow 3",
    ]
    own = updated.json("match", "ours x")
    assert (own["board"], names(own["matches"])) == ("local/ours", ["Meadow 2"])
    assert updated.json("compare", "ours-x", "Meadow 2")["boards"][0]["scores"] == [3, 2]


def test_the_starter_figures_answer_and_say_what_they_are(tracker):
    found = tracker.json("match", "GPT-6 Astra")
    assert (found["starter"], found["matches"]) == (True, [])
    assert "among the starter figures" in found["sentence"]
    assert "until `gaptracker update`" in tracker("cost", "--minutes=1").out


FLASH = "DeepSeek V4 Flash 0731"


@pytest.mark.parametrize(
    ("args", "count", "days", "picks"),
    [
        (["claude-sonnet-4-5-20250929"], 15, 120, ["Kimi K2.5", FLASH, "Inkling-Small"]),
        (["GPT5.2"], 4, 228, ["Kimi K3", FLASH, FLASH]),
        (["openai/gpt-5.2", "--tier=permissive"], 2, 232, [FLASH] * 3),
        (["GPT-6 Astra"], 0, None, [None] * 3),
        (["veo3.1"], 1, 292, ["MiniMax H3"] * 3),
        (["veo3.1", "--region=DE"], 0, None, [None] * 3),
    ],
)
def test_recorded_matches(recorded, args, count, days, picks):
    found = recorded.json("match", *args)
    assert (len(found["matches"]), found["days_to_match"]) == (count, days)
    assert [name(found[pick]) for pick in ("first", "cheapest", "smallest")] == picks


def test_recorded_near_misses_and_head_to_head(recorded):
    small = recorded.json("match", "Sonnet 4.5", "--max-params=40")
    assert (small["model"]["score"], small["model"]["usd_per_million"]) == (146.84, 6)
    assert (small["matches"], names(small["close"])) == ([], ["Qwen3.6-27B"])
    assert "Qwen3.8-27B" in names(small["not_rated"])
    later = ("epoch/ale-bench", "epoch/enigma-eval", "epoch/vending-bench-2")  # than the trial
    duels = {
        row["board"]: row["scores"]
        for row in recorded.json("compare", "Kimi K2.5", "Sonnet 4.5")["boards"]
        if row["kind"] == "benchmark" and row["board"] not in later
    }
    losses = [board for board, (kimi, claude) in duels.items() if kimi < claude]
    assert len(duels) == 13
    assert losses == ["epoch/simplebench", "epoch/terminalbench", "epoch/weirdml"]
