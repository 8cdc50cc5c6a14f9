"""Tables with several scores for a model."""

from datetime import date

import pytest

from tracker.errors import InputError
from tracker.importer.parts import parse
from tracker.importer.records import Options


def boards(text, **options):
    data = text.replace(" / ", "\n").encode()
    parts = parse(data, "t.csv", "local/x", Options(**options), date(2026, 6, 30))
    return {
        part.name.removeprefix("local/x"): [(row["name"], row["score"]) for row in part.rows]
        for part in parts
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("model,question_id,score / A,1,5 / A,2,5 / A,3,2 / B,1,1", [("A", 4), ("B", 1)]),
        ("model,id,correct / A,1,true / A,2,false / B,3,true", [("A", 0.5), ("B", 1)]),
        ("model,seed,score / A,1,5 / A,2,7 / B,1,1", [("A", 5), ("A", 7), ("B", 1)]),
        ("id,model,score / 1,A,5 / 2,A,7", [("A", 6)]),
        ("model,category,score / A,large,5 / B,small,7", [("A", 5), ("B", 7)]),
        ("model,task,passed / A,a,✓ / A,b,✗ / B,a,✓ / B,b,✓", [("A", 0.5), ("B", 1)]),
        ("agent,score / A,5 / B,7", [("A", 5), ("B", 7)]),
        ("model,score,open / A,5,no / B,7", [("A", 5), ("B", 7)]),
    ],
)
def test_one_board(text, expected):
    assert boards(text) == {"": expected}


def test_a_column_that_explains_repeats_must_be_given_a_role(refusal):
    text = "model,pair,score / A,de,5 / A,fr,7 / B,de,1 / B,fr,2"
    assert "differ under 'pair'" in refusal(text.replace(" / ", "\n"))
    assert boards(text, task_column=["pair"])["/fr"] == [("A", 7), ("B", 2)]
    assert boards(text, question_column=["pair"]) == {"": [("A", 6), ("B", 1.5)]}
    assert len(boards(text, ignore_column=["pair"])[""]) == 4


def test_scores_of_two_benchmarks_never_meet():
    assert boards("model,benchmark,score / A,one,5 / B,two,7") == {
        "/one": [("A", 5)],
        "/two": [("B", 7)],
    }


def test_a_wide_table_with_its_own_average_and_errors():
    text = b"Rank,Model,Params (B),C++,C++ stderr,C#,C# stderr,Average\n1,A,7,10,3,20,4,15"
    mean, *tasks = parse(text, "t", "local/x", Options(all_scores=True), date(2026, 6, 30))
    assert [part.name for part in tasks] == ["local/x/c-plus-plus", "local/x/c-sharp"]
    assert (mean.rows[0]["score"], round(mean.rows[0]["high"], 1)) == (15, 19.9)


def test_the_mean_is_of_like_tasks_and_not_of_the_files_own_average():
    assert boards("model,task,score / A,a,10 / A,b,20 / A,Overall,90")[""] == [("A", 15)]
    options = Options(all_scores=True, lower_is_better=True)
    mean, *tasks = parse(b"model,quiz,latency\nA,70,3", "t", "local/x", options, date.today())
    assert [part.boards[0].lower_is_better for part in (mean, *tasks)] == [False, False, True]
    assert mean.rows[0]["score"] == 70


def test_a_column_of_metrics_names_the_score():
    assert list(boards("model,task,metric,value / A,qa,acc,7")) == ["", "/qa"]
    assert list(boards("model,task,metric,value / A,qa,acc,7 / A,qa,f1,6"))[1:] == [
        "/qa-acc",
        "/qa-f1",
    ]
    with pytest.raises(InputError, match="'latency' sounds as if lower is better"):
        boards("model,metric,value / A,latency,7")


def test_the_later_of_two_runs_on_one_day_counts():
    text = "model,score,date / A,1,2026-03-05 1:10 PM / A,2,2026-03-05 9:10 AM"
    assert boards(text, dates="runs") == {"": [("A", 1)]}


def test_a_margin_in_the_scores_cell(read):
    (row,) = read("model,score\nA,50 ± 1.5").rows
    assert (row.score, row.low, row.high) == (50, 48.5, 51.5)
