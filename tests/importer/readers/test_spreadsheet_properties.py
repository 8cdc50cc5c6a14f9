import csv
import io
import json
import math
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from tracker.errors import InputError
from tracker.importer.records import Result

seeded = settings(derandomize=True, deadline=None, max_examples=150)

names = st.from_regex(r'M[a-zé0-9,;|"]{0,8}-\d', fullmatch=True).filter(lambda s: s[-1].isascii())
scores = st.integers(-(10**7), 10**7).map(lambda n: n / 100)
days = st.dates(date(2015, 1, 1), date(2026, 6, 30))
fragments = st.sampled_from(
    [*',;\t\n"%-[]{}:', "model", "score", "1", "0.5", "1,234", "1e308", "03/04/26", "Mar", "yes"]
)
junk = st.lists(fragments | st.text(max_size=2), max_size=25).map("".join)
documents = st.recursive(
    st.none() | st.booleans() | st.floats() | fragments,
    lambda inner: st.lists(inner) | st.dictionaries(fragments, inner),
    max_leaves=10,
)


@seeded
@given(
    rows=st.lists(st.tuples(names, scores, days), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([",.", ".,", " ,"]),
    spelling=st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%B %d, %Y", "%d %b %Y", "%Y%m%d"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_what_is_written_is_read_back(read, rows, separator, marks, spelling, encoding):
    writer = csv.writer(text := io.StringIO(), delimiter=separator)
    writer.writerow(["Model", "Score", "Date"])
    for name, score, day in rows:
        figure = f"{score:,.2f}".translate(str.maketrans(",.", marks))
        writer.writerow([name, figure, day.strftime(spelling)])
    results = read(text.getvalue().encode(encoding), date_column="date")
    assert results.rows == [Result(*row) for row in rows]


@seeded
@given(
    st.binary()
    | documents.map(json.dumps)
    | st.tuples(st.sampled_from(["", "model,score,date,open,±\nA,1,"]), junk).map("".join)
)
def test_junk_gives_data_or_a_one_line_refusal(read, content):
    try:
        rows = read(content).rows
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert rows
        assert all(row.model and math.isfinite(row.score) for row in rows)
