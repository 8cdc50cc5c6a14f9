"""`raw/index.json`: what each archived copy is, so that it can be read without the database."""

from pathlib import Path

from pydantic import BaseModel, ValidationError
from sqlmodel import Session, select

from tracker.errors import TrackerError
from tracker.store import archive
from tracker.store.tables import Doubt, Fetch, File, Source


class _Index(BaseModel):
    sources: list[dict[str, object]]
    files: list[dict[str, object]]
    fetches: list[dict[str, object]]
    doubts: list[dict[str, object]] = []


def write(session: Session, raw: Path) -> None:
    fetches = [fetch for fetch in session.exec(select(Fetch)) if fetch.archived]
    if not fetches:
        return
    file_ids = {fetch.file_id for fetch in fetches}
    files = [file for file in session.exec(select(File)) if file.id in file_ids]
    index = _Index(
        sources=[source.model_dump() for source in session.exec(select(Source))],
        files=[file.model_dump() for file in files],
        fetches=[fetch.model_dump() for fetch in fetches],
        doubts=[d.model_dump() for d in session.exec(select(Doubt)) if d.file_id in file_ids],
    )
    archive.write(raw / archive.INDEX, index.model_dump_json().encode())


def restore(session: Session, raw: Path) -> None:
    """Fills an empty database with the records of the archived copies."""
    try:
        index = _Index.model_validate_json((raw / archive.INDEX).read_bytes())
        files = [*map(Source.model_validate, index.sources), *map(File.model_validate, index.files)]
        # Release 1.1.0 marked a copy that had something held, and did not list the doubt.
        fetches = [Fetch.model_validate(fetch) for fetch in index.fetches if not fetch.get("held")]
        doubts = [Doubt.model_validate(doubt) for doubt in index.doubts]
    except (FileNotFoundError, ValidationError):
        raise TrackerError(
            f"{raw / archive.INDEX} is missing or damaged, so nothing says what the copies beside "
            "it are. Nothing was changed. Restore a backup, or move raw/ away to start afresh."
        ) from None
    for rows in (files, fetches, doubts):
        session.add_all(rows)
        session.flush()
