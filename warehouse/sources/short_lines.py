"""Rejects a file of mostly very short lines as it streams, before a parser allocates rows."""

import re
from collections.abc import Iterable, Iterator

from gowh.warehouse.errors import InvalidDataError

MAX_SHORT_LINES = 1_000_000


def limit_short_lines(chunks: Iterable[str], format_name: str, min_length: int) -> Iterator[str]:
    """Yield `chunks`; raise once short lines exceed MAX_SHORT_LINES and half of the lines read."""
    if min_length <= 1:
        yield from chunks
        return
    short_line = re.compile(rf"^.{{1,{min_length - 1}}}$", re.MULTILINE)
    line_count = short_line_count = 0
    for chunk in chunks:
        chunk_line_count = chunk.count("\n")
        line_count += chunk_line_count
        # Searching only the chunks with a low mean line length keeps valid files fast.
        if chunk_line_count * 2 * min_length > len(chunk):
            short_lines = short_line.findall(chunk)
            short_line_count += len(short_lines)
            if short_line_count > max(MAX_SHORT_LINES, line_count // 2):
                raise InvalidDataError(
                    f"{short_line_count:,} of its first {line_count:,} lines have under "
                    f"{min_length} characters, such as {short_lines[-1]!r}, which is too short "
                    f"for the {format_name} format; the file is damaged or has another format"
                )
        yield chunk
