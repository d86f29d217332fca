"""Runs the conversion of a workbook to tab-separated text in a child process.

calamine allocates the whole bounding box of a sheet, up to 100 million cells, and aborts the
process if that fails. Two distant cells are enough, so it runs in a separate process, with a
memory limit on the platforms that support one.
"""

import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from gowh.warehouse.errors import InvalidDataError

# ZIP (xlsx, xlsb, ods) and OLE (xls).
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
MAX_MEMORY_BYTES = 10**9
MAX_TEXT_BYTES = 200 * 10**6
CONVERTER_PATH = Path(__file__).with_name("workbook_converter.py")


def convert_workbook(blocks: Iterable[bytes], block_size: int) -> Iterator[bytes]:
    """Yield the only non-empty sheet of the workbook in `blocks` as UTF-8 text."""
    size_error = InvalidDataError(
        f"the workbook expands to over {MAX_MEMORY_BYTES // 10**6:,} MB of memory or "
        f"{MAX_TEXT_BYTES // 10**6:,} MB of text; delete any isolated cells far from the table, "
        "or save the sheet as CSV"
    )
    with TemporaryFile() as workbook_file, TemporaryFile() as text_file:
        for block in blocks:
            workbook_file.write(block)
            if workbook_file.tell() > MAX_MEMORY_BYTES:
                raise size_error
        workbook_file.seek(0)
        result = subprocess.run(
            [sys.executable, "-P", CONVERTER_PATH, str(MAX_MEMORY_BYTES), str(MAX_TEXT_BYTES)],
            stdin=workbook_file,
            stdout=text_file,
            stderr=subprocess.PIPE,
            check=False,
        )
        if result.returncode == 1:
            raise InvalidDataError(
                result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            )
        if result.returncode:
            raise size_error
        text_file.seek(0)
        yield from iter(partial(text_file.read, block_size), b"")
