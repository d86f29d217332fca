"""Script: writes the workbook on standard input to standard output as tab-separated UTF-8.

The arguments are the limits on memory and on output, in bytes. Exit status 1 comes with a message
for the user; any other failure means that a limit was exceeded.
"""

import csv
import os
import sys
from contextlib import suppress
from datetime import datetime, time
from io import TextIOWrapper

from python_calamine import CalamineSheet, SheetTypeEnum, load_workbook

LIMIT_EXIT_STATUS = 2
MAX_EXACT_INTEGER = 2**53


def format_cell(value: object) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float() if value.is_integer() and abs(value) <= MAX_EXACT_INTEGER:
            return str(int(value))
        case datetime() if value.time() == time():
            return value.date().isoformat()
    return str(value)


def read_single_sheet() -> CalamineSheet:
    workbook = load_workbook(sys.stdin.buffer)
    sheets = [
        sheet
        for metadata in workbook.sheets_metadata
        if metadata.typ == SheetTypeEnum.WorkSheet
        and (sheet := workbook.get_sheet_by_name(metadata.name, load_merged_cells=False)).height
    ]
    if not sheets:
        sys.exit("it is an empty workbook")
    if len(sheets) > 1:
        names = ", ".join(repr(sheet.name) for sheet in sheets)
        sys.exit(
            f"the workbook has {len(sheets)} non-empty sheets ({names}); "
            "save the one to read as a separate file"
        )
    return sheets[0]


def write_sheet(sheet: CalamineSheet, max_text_bytes: int) -> None:
    # unix_dialect quotes every cell: in a single column, commas would be read as delimiters.
    dialect = csv.unix_dialect if sheet.width == 1 else csv.excel
    with TextIOWrapper(
        os.fdopen(sys.stdout.fileno(), "wb"), encoding="utf-8", newline="", write_through=True
    ) as output:
        writer = csv.writer(output, dialect, delimiter="\t", lineterminator="\n")
        for row in sheet.iter_rows():
            writer.writerow(map(format_cell, row))
            if output.buffer.tell() > max_text_bytes:
                sys.exit(LIMIT_EXIT_STATUS)


def limit_memory(max_memory_bytes: int) -> None:
    """Limit the address space and disable core dumps, if the platform has resource limits."""
    try:
        import resource
    except ModuleNotFoundError:  # Windows
        return
    for limit, byte_count in (resource.RLIMIT_AS, max_memory_bytes), (resource.RLIMIT_CORE, 0):
        with suppress(ValueError):  # The inherited limit is lower.
            resource.setrlimit(limit, (byte_count, byte_count))


def main() -> None:
    max_memory_bytes, max_text_bytes = map(int, sys.argv[1:])
    limit_memory(max_memory_bytes)
    try:
        write_sheet(read_single_sheet(), max_text_bytes)
    except MemoryError, OSError:
        os._exit(LIMIT_EXIT_STATUS)
    except SystemExit:
        raise
    except BaseException as error:  # A Rust panic is not an Exception.
        if "limit exceeded" in str(error):
            sys.exit(LIMIT_EXIT_STATUS)
        sys.exit(
            "it is an archive or a damaged workbook, not a readable xlsx, xls or ods file "
            f"({' '.join(str(error).split())}); unpack it, or save it again"
        )


if __name__ == "__main__":
    main()
