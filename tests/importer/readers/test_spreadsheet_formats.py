import io
import os
import zipfile
from datetime import date, datetime
from pathlib import Path

import pytest

from tracker.errors import InputError
from tracker.importer.readers import files, grid
from tracker.importer.readers.folders import gather
from tracker.importer.records import Options, Result

CLEAN = "model,score\nAlpha,71.5\nBêta,60\n"
ROWS = [Result("Alpha", 71.5), Result("Bêta", 60)]
TABLE = [["model", "score"], ["Alpha", 71.5], ["Bêta", 60]]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
OBJECTS = '{"model": "Alpha", "score": 71.5}', '{"score": "60", "model": "Bêta"}'
SAVED = [
    *(CLEAN.encode(encoding) for encoding in ENCODINGS),
    *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
    *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", ",,\n,,,\n")),
    "sep=:\n" + CLEAN.replace(",", ":"),
    "Results, March, 2026\n\n MODEL ;Score \nAlpha;71,5\nBêta;60\nOne, two, three",
    "Model:,all\n" + CLEAN,
    '"model" ,"score"\n"Alpha" , "71.5" \n"Bêta",="60"',
    ",model,score\n0,Alpha,71.5\n1,Bêta,60",
    "score,model\n71.5,Alpha\n60,Bêta\nRun twice",
    "| model | score |\n|---|---|\n| Alpha | 71.5 |\n| Bêta | 60 |",
    CLEAN + "Total,131.5\nSource: our runs, 2026\n\nRun on our cluster, three seeds each",
    CLEAN.replace("Alpha", "\x1b[32mAlpha\u200b\x1b[0m").replace("ê", "e\u0302"),
    "[draft] results\n" + CLEAN,
    f"[{','.join(OBJECTS)}]",
    f"```json\n// ours\n[{','.join(OBJECTS)}]\n```",
    f'{{"name": "ours", "tags": ["x"], "results": [{",".join(OBJECTS)}]}}',
    "\n".join(OBJECTS),
    '{"Alpha": 71.5, "Bêta": 60}',
    '{"Alpha": {"metrics": {"acc": 71.5}}, "Bêta": {"metrics": {"acc": 60}}}',
    '[["model", "score"], ["Alpha", 71.5], ["Bêta", 60]]',
    "# ours\n---\n- model: Alpha\n  score: 71.5\n\n- {model: Bêta, score: '60'}\n",
    "results:\n  - model: Alpha\n    score: 71.5\n  - model: Bêta\n    score: 60",
    '{"model": ["Alpha", "Bêta"], "score": [71.5, 60]}',
    '{"model": {"0": "Alpha", "1": "Bêta"}, "score": {"0": 71.5, "1": 60}}',
    "Alpha: 71.5\nBêta: 60\n",
    "Title: ours\nDate: today\n" + CLEAN,
    '# Ours\n\nA 5" screen.\n\nModel | Score\n:--|--:\n[Alpha](http://a.example/x_(1)) | **71.5**\n'
    "`Bêta` | 60\n\nRun on 3 | 4 cards.\n\n| GPU | Hours |\n|-|-|\n| a | 1 |",
    CLEAN.replace("Alpha", '"<a target=""_blank"" href=""http://a.example"">Alpha</a>"'),
]


@pytest.mark.parametrize("content", SAVED)
def test_a_saved_file_reads_like_a_clean_one(read, content):
    assert read(content).rows == ROWS


def test_notes_account_for_every_row_passed_over(read):
    assert read("Ours\nmodel,score\nA,1\nB,\nModel,Score\nC,n/a\nAverage,1").notes == [
        "1 row is above the header: line 1",
        "2 rows have no score: lines 4, 6",
        "1 row is the header again: line 5",
        "1 row is a total or a note: line 7",
    ]


def test_a_named_encoding(read):
    assert read("model,score\nЩит,1".encode("cp1251"), encoding="cp1251").rows[0].model == "Щит"


def test_workbook_cells_keep_their_types(read, xlsx):
    results = read(
        xlsx(
            About=[["Our results"]],
            Data=[
                ["Title"],
                [],
                [None, "Model", "Score", "Date", "Released", "Open"],
                [None, "A", (0.715, "0.0%"), datetime(2026, 3, 5, 9), date(2026, 1, 1), True],
                [None, "B", (0.07, "0%"), 46086, (date(2026, 1, 1), "mmm-yy"), False],
            ],
        )
    )
    assert results.scorings[""].percent
    assert results.rows == [
        Result("A", 71.5, date(2026, 3, 5), "2026-01-01", "open"),
        Result("B", 7, date(2026, 3, 5), "2026-01", "closed"),
    ]


def test_a_typed_number_owes_nothing_to_the_decimal_mark(read, refusal, xlsx):
    book = xlsx(Data=[["model", "score"], ["A", 1.234], ["B", "1,234"]])
    assert "row 3" in refusal(book)
    assert [row.score for row in read(book, decimal="comma").rows] == [1.234, 1.234]


def test_choosing_a_sheet(read, refusal, xlsx):
    book = xlsx(One=TABLE[:2], Two=TABLE)
    assert "'One', 'Two' with --sheet" in refusal(book)
    assert "no sheet is called 'Six'" in refusal(book, sheet="Six")
    assert read(book, sheet="two").rows == ROWS


REFUSED = [
    ("", {}, "empty"),
    ("model,score", {}, "no row has a score"),
    ("Alpha,71.5\nBeta,60", {}, "no header"),
    ("model,score\nA,71,5", {}, "line 2 has 3 cells"),
    ('model,score\n"A,1\nB,2', {}, "line 2: a quote"),
    ("model,score\nA," + "1" * 1_100_000, {}, "line 2: a quote is unmatched or a cell is far"),
    ("model,score\n,1", {}, "line 2, column 'model'"),
    (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {}, "save it as CSV"),
    (b"\xd0\xcf\x11\xe0", {}, "old .xls"),
    (b"PK\x03\x04 cut short", {}, "damaged"),
    (CLEAN, {"encoding": "klingon"}, "--encoding"),
    (CLEAN, {"encoding": "ascii"}, "--encoding"),
    (CLEAN, {"sheet": "One"}, "--sheet"),
    ("[" * 100_000, {}, "nested too deeply"),
    ('[{"model": "A",\n', {}, "line 2 column 1"),
    ('[{"model": "A", "score": Infinity}]', {}, "record 1, column 'score'"),
    ("- model: A\n  score: [1\n- model: B", {}, "broken YAML"),
    ("a: &a {b: *a}\n", {}, "nested too"),
    ("|model|score|\n|-|-|\n|A|1|\n\n" * 2, {}, "'1', '2' with --sheet"),
    ('[{"model": "A", "score": 1}, 2]', {}, "not an object"),
    ('{"a": [{}], "b": [{}]}', {}, "'a', 'b' with --sheet"),
]


@pytest.mark.parametrize(("content", "options", "said"), REFUSED, ids=[r[2] for r in REFUSED])
def test_refusals(refusal, content, options, said):
    assert said in refusal(content, **options)


@pytest.mark.parametrize("name", ["missing", ".", os.devnull])
def test_a_path_that_is_no_file(tmp_path, name):
    with pytest.raises(InputError, match=r"cannot read|name a file|holds no results"):
        gather([tmp_path / Path(name)], Options(), date.max)


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_LOG_BYTES", "MAX_ROWS", "MAX_CELLS"])
def test_limits(refusal, xlsx, monkeypatch, limit):
    monkeypatch.setattr(files if "BYTES" in limit else grid, limit, 1)
    assert "limit" in refusal(xlsx(Data=TABLE))


def test_a_zip_that_is_no_workbook(refusal):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", "<ods/>")
    assert "another zip" in refusal(buffer.getvalue())
