"""Streams the records of an XML file, with size limits far above those of real files."""

import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from lxml import etree

from gowh.warehouse.errors import InvalidDataError

CHUNK_BYTES = 2**18
PREFETCH_CHUNK_COUNT = 3
MAX_RECORD_BYTES = 30_000_000
PARSER_OPTIONS: dict[str, Any] = {
    "encoding": "utf-8",
    "resolve_entities": "internal",
    "remove_comments": True,
}
DECLARATION_PATTERN = re.compile(rb"\A(\s*)<\?xml\s[^>]*>")
# libxml2 enforces the other limits. These messages replace its errors, by pattern.
ERROR_MESSAGES = {
    "amplification": "its XML entities expand to over 1 MB and five times the size of the XML",
    "entity nesting": "its XML entities are nested 20 deep or more",
    "Excessive depth": "its XML is nested over 256 deep",
    "too long|too big|size limit": "its XML has a text, tag or comment of over 10 MB",
    "Extra content|only at the start": (
        "its XML has trailing content; load concatenated files separately"
    ),
}


def map_records[T](
    convert: Callable[[Any], Iterable[T]], path: Path, tags: Collection[str]
) -> Iterator[T]:
    """Yield the results of `convert` for each outermost element whose tag is in `tags`."""
    batches = _iterate_batches(convert, path, tags)
    # libxml2 releases the GIL, so parsing overlaps with the caller. Elements stay in one thread.
    with ThreadPoolExecutor(1) as pool:
        futures = deque(pool.submit(next, batches, None) for _ in range(PREFETCH_CHUNK_COUNT))
        while (batch := futures.popleft().result()) is not None:
            futures.append(pool.submit(next, batches, None))
            yield from batch


def _iterate_batches[T](
    convert: Callable[[Any], Iterable[T]], path: Path, tags: Collection[str]
) -> Iterator[list[T]]:
    unconverted_bytes = 0
    for root, is_closed in _parse_incrementally(path):
        batch = [
            item
            for record in _extract_closed_records(root, tags, is_closed)
            for item in convert(record)
        ]
        unconverted_bytes = 0 if batch else unconverted_bytes + CHUNK_BYTES
        if unconverted_bytes > MAX_RECORD_BYTES + CHUNK_BYTES:
            raise InvalidDataError(f"it has an XML record of over {MAX_RECORD_BYTES // 10**6} MB")
        yield batch


def _parse_incrementally(path: Path) -> Iterator[tuple[Any, bool]]:
    """Yield the root element after each chunk, and whether it is closed."""
    # Element events would acquire the GIL at every tag, so a processing instruction is used
    # to obtain the tree.
    parser: Any = etree.XMLPullParser(["pi"], **PARSER_OPTIONS)
    parser.feed(b"<?start?>")
    [(_, instruction)] = parser.read_events()
    try:
        with path.open("rb") as stream:
            chunk = DECLARATION_PATTERN.sub(rb"\1", stream.read(CHUNK_BYTES))
            while chunk:
                parser.feed(chunk)
                deque(parser.read_events(), maxlen=0)
                # Read first: releasing the GIL just before parsing would stall this thread.
                chunk = stream.read(CHUNK_BYTES)
                yield instruction.getroottree().getroot(), False
        yield parser.close(), True
    except etree.XMLSyntaxError as error:
        for pattern, message in ERROR_MESSAGES.items():
            if re.search(pattern, error.msg):
                raise InvalidDataError(f"{message} (line {error.lineno})") from None
        raise InvalidDataError(f"its XML is cut off or damaged ({error.msg})") from None


def _extract_closed_records(element: Any, tags: Collection[str], is_closed: bool) -> Iterator[Any]:
    """Yield and detach the closed records under `element`. Its last child may still be open."""
    if element is None:
        return
    if element.tag in tags:
        if is_closed:
            yield element
    elif len(element):
        for child in element:
            yield from _extract_closed_records(
                child, tags, is_closed or child.getnext() is not None
            )
        del element[:-1]
