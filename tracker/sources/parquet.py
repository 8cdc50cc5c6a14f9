"""Reads parquet in a child process, since a damaged or oversized file can make polars abort."""

from __future__ import annotations

import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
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
    """Reads those of `columns` that the file has. Text comes as categories."""
    import polars as pl

    child = _child()
    # Tables pass through files, as an executor waits for ever for a long reply that is cut short.
    try:
        with TemporaryDirectory(prefix="gaptracker-", ignore_cleanup_errors=True) as folder:
            packed, unpacked = Path(folder, "parquet"), Path(folder, "arrow")
            packed.write_bytes(body)
            text_bytes = child.submit(_unpack, packed, unpacked, list(columns)).result()
            within(text_bytes // MEGABYTE, MAX_TEXT_MEGABYTES, "MB of text")
            return pl.read_ipc_stream(unpacked)
    except (BrokenExecutor, MemoryError):
        stop()
        raise SourceError(
            "damaged parquet, or past the limit of "
            f"{MAX_MEMORY_BYTES // MEGABYTE:,} MB of memory and {MAX_SECONDS} s to unpack"
        ) from None
    except OSError as error:
        raise SourceError(f"cannot unpack it in the temporary folder, TMPDIR ({error})") from None
    except KeyboardInterrupt:
        stop()  # or the run could not end before the child has
        raise


@cache
def _child() -> ProcessPoolExecutor:
    """Starts the one child and tries it, so that a failure to start is not blamed on a file."""
    # After a kill, Python frees the child's semaphores, and would warn the user that it did.
    sys.warnoptions.append("ignore:resource_tracker")
    os.environ["PYTHONSAFEPATH"] = "1"  # or it would import modules from the working directory
    try:
        child = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        child.submit(_prepare, MAX_MEMORY_BYTES).result()
    except Exception as error:
        raise SourceError(f"the process that reads parquet cannot start ({error!r})") from None
    return child


def stop() -> None:
    if _child.cache_info().currsize:
        for process in multiprocessing.active_children():
            process.kill()
        _child().shutdown()
        _child.cache_clear()


def _prepare(max_bytes: int) -> None:
    """Makes the child silent, limits its memory, and has it end with its parent."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    os.environ["POLARS_MAX_THREADS"] = "2"  # each thread's stack counts as memory
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # Windows has no such limits, and macOS refuses the one on memory.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (max_bytes, max_bytes))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def _unpack(packed: Path, unpacked: Path, columns: list[str]) -> int:
    """Runs in the child. Writes the table as Arrow, and returns the bytes of text in it."""
    import polars as pl
    import polars.selectors as cs

    body = packed.read_bytes()
    faulthandler.dump_traceback_later(MAX_SECONDS, exit=True)
    try:
        file = pl.scan_parquet(body)
        within(file.select(pl.len()).collect().item(), MAX_ROWS, "rows")
        have = file.collect_schema()
        plain = file.select(name for name in columns if name in have and not have[name].is_nested())
        # A million rows hold a few hundred distinct texts.
        texts = cs.by_dtype(pl.String, pl.Binary) | cs.categorical() | cs.enum()
        table = plain.with_columns(texts.cast(pl.String).cast(pl.Categorical))
        frame = table.collect(engine="streaming").rechunk()
        lengths = frame.select(cs.categorical().cat.len_bytes().cast(pl.UInt64).sum())
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise wrong(body, "parquet") from None
    finally:
        faulthandler.cancel_dump_traceback_later()
    frame.write_ipc_stream(unpacked)
    return sum(column.item() for column in lengths)
