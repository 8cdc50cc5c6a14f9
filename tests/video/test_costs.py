"""`cost`, on the invented world and on the real recordings."""

import pytest


def test_cost_multiplies_and_follows_the_gpus_price_and_the_view(invented):
    def rows(*flags):
        found = invented.json("cost", "--minutes=180", "--takes=5", *flags)
        return {(row["model"], row["basis"]): row for row in found}

    found = rows("--gpu-price=9", "--gpu-price=h100=$3.60")
    assert found["Studio 3", "list price"]["usd"] == 16_200
    assert found["Studio 2", "list price"]["win_chance"] == pytest.approx(0.2966, abs=1e-4)
    assert found["Kandinsky 5.0 Pro", "self-hosted"]["usd_per_second"] == pytest.approx(0.2482)
    assert found["MiniMax H3", "self-hosted"]["gpu_usd_per_hour"] == 9
    assert found["Lake 1", "no figure"]["usd"] is None
    assert not {"MiniMax H3", "Lake 1"} & {model for model, _ in rows("--region=FR")}
    text = invented("cost", "--minutes=1", "--region=FR").out
    assert "generation alone" in text
    assert "MiniMax H3 is left out because its licence excludes" in text


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--minutes=nan"], "--minutes takes"),
        (["--minutes=1", "--takes=0"], "--takes takes"),
        (["--minutes=1", "--gpu-price=H100=cheap"], "dollars an hour"),
        (["--minutes=1", "--gpu-price=A1=2"], "Name one of: H100"),
    ],
)
def test_wrong_input_is_explained(invented, flags, words):
    assert words in invented("cost", *flags, status=2).err


def test_recorded_costs(recorded):
    usd = {
        (row["model"], row["basis"]): row["usd"]
        for row in recorded.json("cost", "--minutes=180", "--takes=5")
    }
    assert usd["Sora 2 Pro", "list price"] == 16_200
    assert usd["Kandinsky 5.0 Pro", "self-hosted"] > usd["Veo 3.1", "list price"]
