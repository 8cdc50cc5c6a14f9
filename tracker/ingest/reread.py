"""Reads an archived copy again, as far as it was let in."""

import hashlib
from functools import cache

from sqlmodel import Session

from tracker.errors import SourceError
from tracker.files import DATA, PACKAGE
from tracker.ingest import guards, holding, impossible, rows
from tracker.progress import log
from tracker.settings import Settings
from tracker.sources.base import Download, Source
from tracker.store import archive, ledger
from tracker.store.tables import Fetch, File

PARSING = ("sources/**/*.py", "ingest/rows.py", "ingest/load.py", "domain.py", "text.py")


def parser_version(source: Source) -> str:
    return hashlib.sha256(_parsing_digest() + source.choices.encode()).hexdigest()[:16]


@cache
def _parsing_digest() -> bytes:
    """Of the code between bytes and stored rows, and of each data file that it names."""
    paths = sorted(path for pattern in PARSING for path in PACKAGE.glob(pattern))
    code = b"".join(path.read_bytes() for path in paths)
    data = [path for path in sorted(DATA.glob("*.*")) if f'"{path.name}"'.encode() in code]
    return hashlib.sha256(code + b"".join(path.read_bytes() for path in data)).digest()


def if_parser_changed(settings: Settings, session: Session, source: Source) -> None:
    """Upstream's file may never change again, so a mended parser reads the newest copy, once."""
    version = parser_version(source)
    for file in sorted(ledger.files(session, source.name).values(), key=lambda file: file.id):
        if file.parser == version:
            continue
        for fetch in ledger.fetches(session, file)[-1:]:
            try:
                if added := read_copy(settings, session, source, fetch):
                    log.info("%s: %s: read again, new snapshots: %d", source.name, file.name, added)
            except SourceError:
                file.checksum = file.etag = ""  # a new download mends it, or says what is wrong
        file.parser = version
        session.commit()


def read_copy(settings: Settings, session: Session, source: Source, fetch: Fetch) -> int:
    """Returns the number of snapshots added."""
    file = session.get_one(File, fetch.file_id)
    download = Download(file.name, archive.read(settings.raw, fetch.archived), fetch.day)
    tables = [t for t in rows.parse(source, download) if t.part.name not in fetch.refused_parts]
    # The copy has passed the comparison once. Only emptiness is checked again.
    verdict = guards.judge(tables, source, {}, accept=True)
    added = holding.store(session, file, fetch, verdict.accepted)
    if fetch is ledger.fetches(session, file)[-1]:
        file.profiles = holding.profiles(file, fetch, file.profiles | verdict.profiles)
        file.skipped = verdict.skipped
        impossible.note(settings, source, file, verdict.accepted)
    return added
