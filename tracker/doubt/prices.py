"""Finds the prices that have moved by more than a seller's own decision explains."""

from collections.abc import Iterator, Sequence
from datetime import date

from tracker.domain import Price
from tracker.figures.dataset import Dataset
from tracker.ingest.rows import PRICES, Table
from tracker.store.tables import Doubt, File

FACTOR = 5
FACTOR_OF_OTHERS = 30  # two sellers differ more than one does from itself


def is_near(one: float, other: float, factor: float) -> bool:
    return 1 / factor - 1e-9 <= one / other <= factor + 1e-9


def surprises(data: Dataset, file: File, day: date, tables: Sequence[Table]) -> Iterator[Doubt]:
    """A model that is new to the file is set beside another source's price."""
    lists = [table.rows for table in tables if table.part.kind == "prices"]
    for name, *usd in (row for rows in lists for row in rows.select("name", *PRICES).iter_rows()):
        price = Price._make([file.source, day, name, *usd, "", file.name])
        own = data.queries.last_price(price)
        known = own or next(iter(of_others(data, file.source, name)), None)
        for amount in PRICES if known else ():
            was, now = getattr(known, amount), getattr(price, amount)
            if was and now and not is_near(was, now, FACTOR if own else FACTOR_OF_OTHERS):
                way = "above" if now > was else "below"
                text = f"gives {name} a price far {way} the last known"
                doubt = Doubt(kind="price", name=name, text=text, was=was, now=now, slack=now / 2)
                yield doubt.sqlmodel_update({"kept": amount, "first_day": day, "last_day": day})
                break


def of_others(data: Dataset, source: str, name: str) -> list[Price]:
    key = data.catalogs.main.key
    return [p for p in data.prices if p.source != source and key(p.name) == key(name)]
