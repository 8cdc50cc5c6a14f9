"""What every command would work out anew, kept from one to the next in a test's process."""

import os
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from unittest import mock

import typer.main
import vl_convert
from jinja2 import BytecodeCache, Environment

from tracker.catalog import curated


class Compiled(BytecodeCache):
    def __init__(self):
        self.code = {}

    def load_bytecode(self, bucket):
        bucket.code = self.code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self.code[bucket.key, bucket.checksum] = bucket.code


@contextmanager
def shortcuts():
    """A user's own files are still read each time."""
    load = curated.load
    shipped = load(Path(os.devnull))
    patches = {
        "tracker.catalog.curated.load": lambda path: load(path) if path.exists() else shipped,
        "tracker.report.site.Environment": partial(Environment, bytecode_cache=Compiled()),
        "typer.main.get_command": cache(typer.main.get_command),
        "vl_convert.javascript_bundle": cache(vl_convert.javascript_bundle),
    }
    with ExitStack() as stack:
        for name, quicker in patches.items():
            stack.enter_context(mock.patch(name, quicker))
        yield
