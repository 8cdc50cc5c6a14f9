"""Reads parquet in another process: a damaged or oversized file can make polars abort."""

from __future__ import annotations

import atexit
import os
import pickle
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.errors import SourceError
from tracker.sources.base import MEGABYTE
from tracker.sources.formats import within, wrong

if TYPE_CHECKING:
    import polars as pl

MAX_ROWS = 12_000_000
MAX_TEXT_MEGABYTES = 1000  # one long text on every row takes no room in the file
MAX_MEMORY_BYTES = 3000 * MEGABYTE
MAX_SECONDS = 120


def read(body: bytes, columns: Iterable[str]) -> pl.DataFrame:
    """Those of `columns` that the file has. Text comes as categories."""
    import polars as pl

    reader = _reader()
    assert reader.stdin and reader.stdout
    try:
        pickle.dump((body, list(columns), MAX_ROWS), reader.stdin)
        reader.stdin.flush()
        answer = pickle.load(reader.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        stop()
        raise SourceError(
            "damaged parquet, or past the limit of "
            f"{MAX_MEMORY_BYTES // MEGABYTE:,} MB of memory and {MAX_SECONDS} s to unpack"
        ) from None
    if answer is None:
        raise wrong(body, "parquet")
    count, text_bytes, arrow = answer
    within(count, MAX_ROWS, "rows")
    within(text_bytes // MEGABYTE, MAX_TEXT_MEGABYTES, "MB of text")
    return pl.read_ipc_stream(arrow)


@cache
def _reader() -> subprocess.Popen[bytes]:
    """One serves every file, until it dies or we do."""
    script = Path(__file__).with_name("parquet_process.py")
    return subprocess.Popen(
        [sys.executable, "-P", script, str(MAX_MEMORY_BYTES), str(MAX_SECONDS)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # Each thread's stack counts as memory. A signal would cut an unbuffered answer short.
        env=os.environ | {"POLARS_MAX_THREADS": "2", "PYTHONUNBUFFERED": ""},
    )


@atexit.register
def stop() -> None:
    if _reader.cache_info().currsize:
        with suppress(BrokenPipeError), _reader() as reader:
            reader.kill()
        _reader.cache_clear()
