import sys
from pathlib import Path

from scripts.starter.check import disagreements
from scripts.starter.table import write
from tracker import settings
from tracker.errors import TrackerError
from tracker.figures.databases import Databases
from tracker.figures.dataset import Dataset, opened
from tracker.files import DATA
from tracker.store.queries import Queries


def renew(home: settings.Settings, folder: Path = DATA) -> int:
    """Writes the files, and names each answer of theirs that is not the home's."""
    if home.user_catalog.exists():
        raise TrackerError(f"Use a home without {home.user_catalog.name}: a first run has none.")
    with opened(home) as full:
        print(f"Wrote {write(full, folder)} rows to {folder}.")
        starter = Dataset(Databases(Queries(None), folder), home)
        wrong = disagreements(starter, full)
    for pair in wrong:
        print(f"{pair.question}\n  starter: {pair.starter}\n  full:    {pair.full}")
    if wrong:
        print(f"{len(wrong)} answers differ. Add the facts that they lack to data/models/.")
    return 1 if wrong else 0


if __name__ == "__main__":
    try:
        sys.exit(renew(settings.load()))
    except TrackerError as error:
        sys.exit(str(error))
