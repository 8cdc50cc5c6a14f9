"""Tables as READMEs, data frames and logs have them."""

import json

import pytest


def scores(results):
    return [(row.model, row.score) for row in results.rows]


@pytest.mark.parametrize(
    "row",
    [
        "A-4<sup>1</sup> | 71<sup>2</sup>",
        "A-4[^note] | 71[^2]",
        "A-4 | <s>68</s>71",
        "A-4 | **<span style='color: red'>71</span>**",
    ],
)
def test_a_footnote_joins_no_name_or_score(read, row):
    assert scores(read(f"Model | Score\n-|-\n{row}")) == [("A-4", 71)]


@pytest.mark.parametrize("cell", ["71<br>2", "71<sub>2</sub>", "71<small>2</small>"])
def test_two_numbers_in_a_cell_do_not_join(refusal, cell):
    assert "'71 2' is not a number" in refusal(f"model,score\nA,{cell}")


@pytest.mark.parametrize("cell", ["50 (±2)", r"$50 \pm 2$", "50<sup>±2</sup>", "50 +/- 2"])
def test_a_margin_in_any_spelling(read, cell):
    (row,) = read(f"model,quiz\nA,{cell}").rows
    assert (row.low, row.score, row.high) == (48, 50, 52)


@pytest.mark.parametrize("cell", ["45/50", "88.7 (5-shot)", "71.5†", "80% (40/50)"])
def test_scores_with_remarks_do_not_yield_to_another_column(refusal, cell):
    assert "'Quiz', 'Speed'" in refusal(f"Model,Quiz,Speed\nA,{cell},9")


@pytest.mark.parametrize(
    "text",
    [
        ",accuracy\nA,7\nB,6",
        ",accuracy,maker\nA,7,Acme\nB,6,Bolt",
        "Method,Quiz\nA,7\nB,6",
        "Rank* (UB),Model,Arena Score\n1,A,7\n2,B,6",
        '{"results": {"A": 7, "B": 6}, "questions": 100}',
        '{"models": {"A": {"acc": 7}, "B": {"acc": 6}}}',
    ],
)
def test_the_models_are_found(read, text):
    assert scores(read(text)) == [("A", 7), ("B", 6)]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("task,score\nquiz,7\nexam,6", "no model column"),
        ("model,low,medium,high\nA,5,6,7", "'low', 'medium', 'high'"),
        ("model,size,score\nA,8B,5\nA,70B,7\nB,,6", "differ under 'size'"),
    ],
)
def test_a_column_is_not_taken_for_what_it_is_not(refusal, text, said):
    assert said in refusal(text)


@pytest.mark.parametrize(
    ("header", "rows", "mean"),
    [
        ("", ["100", "100", "100", "0", "100", "100"], 500 / 6),
        ("", ["5"] * 6 + ["4", "1", "1"], 4),
        (",timestamp", [f"{n % 2},2026-03-05 10:0{n}" for n in range(4)], 0.5),
        (",item,date", [f"{n * n},q{n},2026-03-05 10:0{n}" for n in range(4)], 3.5),
    ],
)
def test_grades_and_logs_are_averaged(read, header, rows, mean):
    results = read(f"model,score{header}\n" + "\n".join(f"A,{row}" for row in rows))
    assert scores(results) == [("A", pytest.approx(mean))]


def test_a_log_of_several_days_says_so(read):
    results = read("model,item,score,date\nA,a,5,2026-03-05\nA,b,3,2026-03-06")
    assert "--ignore-column" in results.notes[-1]


def test_fractions_among_percentages_are_named(read):
    assert read("model,score\nA,0.85\nB,78").warnings[0].endswith("percentages: A")
    assert not read("model,score\nA,0.85\nB,4\nC,78").warnings


@pytest.mark.parametrize(("header", "lower"), [("failure_rate", None), ("Time horizon ↑", False)])
def test_direction(read, header, lower):
    assert read(f"model,{header}\nA,5").scorings[""].lower_is_better is lower


def test_a_strict_filter_that_fails_a_model_is_pointed_out(read):
    def warnings(loose):
        task = {"exact_match,strict-match": 0.1, "exact_match,flexible-extract": loose}
        run = {"results": {"sums": task}, "config": {"model_args": "model=A"}}
        return read(json.dumps(run)).warnings

    assert "0.8 by 'exact_match,flexible-extract'" in warnings(0.8)[0]
    assert not warnings(0.12)
