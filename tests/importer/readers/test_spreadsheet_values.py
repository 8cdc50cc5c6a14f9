from datetime import date

import pytest

from tracker.importer.records import Result


def column(header, *cells):
    if header == "score":
        return "model;score\n" + "\n".join(f"M{i};{c}" for i, c in enumerate(cells))
    return f"model;score;{header}\n" + "\n".join(f"M{i};50;{c}" for i, c in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "scores"),
    [
        (["71,5", "1,234", "1.234"], [71.5, 1.234, 1234]),
        (["71.5", "1,234", "1.234"], [71.5, 1234, 1.234]),
        (["1.234,5", "1\u202f234,5", "1'234.5", "1,234.5"], [1234.5] * 4),
        (["0.715", "71.125"], [0.715, 71.125]),
        (["71.5%", "7 %", "0"], [71.5, 7, 0]),
        (["\u22123", "+.5", "1e-3", "$2", "\uff17\uff0e\uff15"], [-3, 0.5, 0.001, 2, 7.5]),
        (["1", "", "N/A", "-", "NaN", "#N/A"], [1]),
    ],
)
def test_scores(read, cells, scores):
    assert [row.score for row in read(column("score", *cells)).rows] == scores


@pytest.mark.parametrize("cell", ["abc", "inf", "1e308", "1,2,3", "1_0", "71.5*", "#DIV/0!", "%"])
def test_a_score_that_is_no_number(refusal, cell):
    assert f"line 3, column 'score': {cell!r} is not" in refusal(column("score", "1", cell))


def test_the_decimal_mark(read, refusal):
    assert read("model,score\nA,71.125").rows[0].score == 71.125
    assert read('{"A": "71.125"}').rows[0].score == 71.125
    assert "--decimal" in refusal('model,score\nA,"1,234"')
    assert "--decimal" in refusal(column("score", "1.234"))
    assert "line 4" in refusal(column("score", "1.5", "1,5", "1,234"))
    assert read(column("score", "1,234"), decimal="point").rows[0].score == 1234
    assert read(column("score", "1,234"), decimal="comma").rows[0].score == 1.234
    assert "does not fit --decimal point" in refusal(column("score", "1,5"), decimal="point")


def test_percentages(read, refusal):
    assert read(column("score", "5%")).scorings[""].percent
    assert read("model,Score (%)\nA,5").scorings[""].percent
    assert not read(column("score", "5")).scorings[""].percent
    assert "fraction" in refusal(column("score", "71.5%", "0.68"))


@pytest.mark.parametrize(
    "cell",
    [
        *("2026-03-05", "2026/3/5", "2026-03-05T23:10:00Z", "2026-03-05 9:10 PM", "20260305"),
        *("5 Mar 2026", "March 5, 2026", "Thu, 5th of March 2026", "05-MAR-26", "05.03.2026"),
        *("46086", "46086.5", "1772668800", "1772668800000", "2026年3月5日"),
    ],
)
def test_dates(read, cell):
    assert read(column("date", cell)).rows[0].day == date(2026, 3, 5)


@pytest.mark.parametrize(
    ("cells", "order", "first"),
    [
        (["03/04/2026", "25/04/2026", "2026-01-02"], None, "2026-04-03"),
        (["03/04/26", "4/25/26"], None, "2026-03-04"),
        (["03/04/2026"], "mdy", "2026-03-04"),
        (["25/04/26"], "ymd", "2025-04-26"),
        (["04/04/2026"], None, "2026-04-04"),
        (["2026-03"], None, "2026-03"),
        (["Sept 2025"], "dmy", "2025-09"),
    ],
)
def test_release_dates(read, cells, order, first):
    assert read(column("Release date", *cells), date_order=order).rows[0].released == first


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (["03/04/2026", "5 Mar 2026"], "--date-order dmy for 2026-04-03 or --date-order mdy"),
        (["03/04/2026", "25/04/2026", "04/25/2026"], "ambiguous"),
        (["2026-02-30"], "not a date"),
        (["2026-13-01"], "not a date"),
        (["Mar 26"], "not a date"),
        (["2026-07-01"], "future"),
        (["2026-03"], "no day"),
    ],
)
def test_bad_dates(refusal, cells, said):
    message = refusal(column("date", *cells))
    assert message.startswith("line 2, column 'date'")
    assert said in message


def test_a_date_column_may_date_the_models(read):
    text = column("date", "2026-01-02", "2026-02")
    results = read(text)
    assert [(r.day, r.released) for r in results.rows] == [(None, "2026-01-02"), (None, "2026-02")]
    assert results.columns == {"model": ["model"], "score": ["score"], "date": ["date"]}
    assert "--dates runs" in results.notes[0]

    text += "-03"
    assert read(text, date_column="date").rows[1] == Result("M1", 50, date(2026, 2, 3))
    assert read(text.replace("M1", "M0")).rows[1] == Result("M0", 50, date(2026, 2, 3))


def test_a_released_column_is_not_overwritten(read):
    rows = read(column("date;released", "2026-01-02;2025-01", "2026-02-03;")).rows
    assert [(row.day, row.released) for row in rows] == [(None, "2025-01"), (None, "")]


@pytest.mark.parametrize(
    ("header", "cells", "labels"),
    [
        ("Open?", ["Yes", "TRUE", "1", "Open-weights", "open source"], ["open"] * 5),
        ("openness", ["no", "0", "Proprietary", "API", "closed"], ["closed"] * 5),
        ("is_closed", ["yes", "no", "open", "", "unknown"], ["closed", "open", "open", "", ""]),
        ("Open", ["✓", "(✓)", "✔\ufe0f", "✗", "❌"], ["open"] * 3 + ["closed"] * 2),
        ("Licence", ["Apache-2.0", "Proprietary"], ["Apache-2.0", "closed"]),
    ],
)
def test_labels(read, header, cells, labels):
    assert [row.label for row in read(column(header, *cells)).rows] == labels


@pytest.mark.parametrize(
    ("header", "cells"),
    [("ci_low;ci_high", "49,9;50,1"), ("Lower;Upper", "49.9;50.1"), ("±", "0.1"), ("CI", "±0.1")],
)
def test_intervals(read, header, cells):
    assert read(column(header, cells)).rows == [Result("M0", 50, low=49.9, high=50.1)]


@pytest.mark.parametrize(
    ("header", "cell"), [("open", "maybe"), ("low", "51"), ("high", "49"), ("margin", "-1")]
)
def test_bad_labels_and_intervals(refusal, header, cell):
    assert refusal(column(header, cell)).startswith(f"line 2, column {header!r}: {cell!r}")


@pytest.mark.parametrize(
    ("text", "score", "lower"),
    [
        ("Rank,Model,Elo,Votes\n1,A,5,9", "Elo", False),
        ("modelName,GPQA,Score\nA,9,5", "Score", False),
        ("Contender,Accuracy\nA,5", "Accuracy", False),
        ("Name,Maker,error_rate\nA,Acme,5", "error_rate", True),
        ("Model,Rank\nA,5", "Rank", True),
    ],
)
def test_columns_are_told_from_the_header(read, text, score, lower):
    results = read(text)
    assert results.rows == [Result("A", 5)]
    assert results.columns["score"] == [score]
    assert (results.scorings[""].lower_is_better is None) == lower


def test_columns_that_need_a_flag(read, refusal):
    text = "model,GPQA,MMLU\nA,1,2"
    assert "'GPQA', 'MMLU'; choose one with --score-column" in refusal(text)
    assert "no column is called 'HLE'" in refusal(text, score_column=["HLE"])
    assert read(text, score_column=["mmlu"]).rows == [Result("A", 2)]
    assert read("wer;wie\nA;2", model_column="wer").rows == [Result("A", 2)]
    assert "rename" in refusal("model,score,score\nA,1,2")
    assert "--model-column" in refusal("a,b,score\nx,y,1")
