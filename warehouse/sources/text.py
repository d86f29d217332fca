"""Converts an input file to plain text that DuckDB can read."""

import codecs
import hashlib
import io
import itertools
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, partial
from pathlib import Path

import charset_normalizer
from xopen import xopen

from gowh.warehouse.errors import InvalidDataError, NotFoundError, add_error_context
from gowh.warehouse.log import log
from gowh.warehouse.sources.format_detection import detect_format
from gowh.warehouse.sources.formats import InputFormat, Role
from gowh.warehouse.sources.short_lines import limit_short_lines
from gowh.warehouse.sources.taxa import filter_lines_by_taxon
from gowh.warehouse.sources.workbook import WORKBOOK_SIGNATURES, convert_workbook

MAX_LINE_LENGTH = 250_000
MAX_GIGABYTES = 8
MAX_IN_MEMORY_LENGTH = 50_000_000
MAX_MALFORMED_FRACTION = 0.05
BLOCK_SIZE = 2**18
# In order of preference. With more code pages to choose from, short files are misdecoded.
ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
CONTINUATION_BYTES = re.compile(rb"[\x80-\xbf]{0,3}")
# Eight ASCII characters in UTF-16 of either byte order, with no byte-order mark.
UNMARKED_UTF16_PATTERN = re.compile(rb"\0?(?:[\t\n\r -~]\0){8}")


@dataclass(frozen=True)
class InputFile:
    """An input file, unpacked to `path`: UTF-8, LF line ends, no byte-order mark."""

    name: str
    path: Path
    format: InputFormat
    sha256: str
    first_chunk: str
    ends_with_newline: bool
    modified_on: date

    @property
    def role(self) -> Role:
        return self.format.role

    @cached_property
    def header(self) -> str:
        """The lines that start with `!`."""
        return "\n".join(re.findall(r'^ *"?(!.*)', self.first_chunk, re.MULTILINE))

    @property
    def version(self) -> str | None:
        """The format version in a header line such as `!gaf-version: 2.2`."""
        match = re.search(r"(?im)^! *(?:gaf|gpad?|gpi)-version: *(\d[\d.]*)", self.header)
        return match[1] if match else None


def unpack_file(source: Path, target: Path, taxa: Sequence[int] = ()) -> InputFile:
    """Write the text of `source` to `target`, omitting most rows that are not of `taxa`."""
    chunks = _read_unchecked_chunks(source)
    first_chunk = last_chunk = next(chunks, "")
    # XML may be a single line, and its parser enforces separate limits.
    if not first_chunk.lstrip().startswith("<"):
        first_chunk, chunks = _check_chunk(first_chunk), map(_check_chunk, chunks)
    input_format = detect_format(first_chunk)
    chunks = limit_short_lines(
        itertools.chain([first_chunk], chunks), input_format.name, input_format.min_line_length
    )
    first_chunk = next(chunks)
    checksum, size = hashlib.sha256(), 0
    if taxa and input_format.role in ("snapshot", "id_map", "sequences"):
        # The same file with different `taxa` must not count as already loaded.
        checksum.update(repr(sorted(taxa)).encode())
        chunks = filter_lines_by_taxon(chunks, taxa) if input_format.has_taxon_column else chunks
    with target.open("wb") as output:
        for last_chunk in itertools.chain([first_chunk], chunks):
            data = last_chunk.encode()
            checksum.update(data)
            size += output.write(data)
            if size > MAX_GIGABYTES * 10**9:
                raise InvalidDataError(
                    f"it has over {MAX_GIGABYTES} GB of text; select species with --taxon"
                )
    modified_on = date.fromtimestamp(source.stat().st_mtime)
    return InputFile(
        source.name,
        target,
        input_format,
        checksum.hexdigest(),
        first_chunk,
        last_chunk.endswith("\n"),
        modified_on,
    )


def read_text(source: Path | str) -> str:
    """Return the text of a small file, or of standard input for `-`, with no line length limit."""
    path = Path("/dev/stdin" if source == "-" else source).expanduser()
    chunks, length = [], 0
    with add_error_context(f"Cannot read {source}"):
        for chunk in _read_unchecked_chunks(path):
            chunks.append(_reject_nul(chunk))
            if (length := length + len(chunk)) > MAX_IN_MEMORY_LENGTH:
                raise InvalidDataError(f"it has over {MAX_IN_MEMORY_LENGTH:,} characters")
    return "".join(chunks)


def read_chunks(source: Path) -> Iterator[str]:
    """Yield the text of a plain file, compressed file or workbook in chunks of complete lines."""
    return map(_check_chunk, _read_unchecked_chunks(source))


def _read_unchecked_chunks(source: Path) -> Iterator[str]:
    blocks = _read_blocks(source)
    first_block = next(blocks, b"")
    blocks = itertools.chain([first_block], blocks)
    if first_block.startswith(WORKBOOK_SIGNATURES):
        blocks = convert_workbook(blocks, BLOCK_SIZE)
    elif UNMARKED_UTF16_PATTERN.match(first_block):
        mark = codecs.BOM_UTF16_LE if first_block[0] else codecs.BOM_UTF16_BE
        blocks = itertools.chain([mark + next(blocks)], blocks)
    yield from _align_to_lines(_decode_blocks(blocks, source.name))


def _read_blocks(source: Path) -> Iterator[bytes]:
    """Yield the decompressed bytes of `source`."""
    try:
        # For a file object without a name, xopen detects compression by content, not by suffix.
        with (
            os.fdopen(os.open(source, os.O_RDONLY), "rb") as unnamed_file,
            xopen(unnamed_file, "rb", threads=0) as stream,
        ):
            yield from iter(partial(stream.read, BLOCK_SIZE), b"")
    except EOFError:
        raise InvalidDataError("it is cut off; download it again") from None
    except FileNotFoundError as error:
        raise NotFoundError(error.strerror) from None
    except Exception as error:  # Each decompressor raises different exception classes.
        raise InvalidDataError(
            getattr(error, "strerror", None) or f"it is damaged ({error})"
        ) from None


def _decode_blocks(blocks: Iterator[bytes], file_name: str) -> Iterator[str]:
    """Decode a stream. Its first non-ASCII block is the sample, as ASCII identifies no encoding."""
    for block in blocks:
        if block.isascii():
            yield block.decode("ascii")
            continue
        next_block = next(blocks, b"")
        encoding = _detect_encoding(block, next_block)
        if encoding == "cp1252":
            log.warning(f"{file_name} is not UTF-8; it was decoded as Windows-1252.")
        try:
            yield from codecs.iterdecode(itertools.chain([block, next_block], blocks), encoding)
        except UnicodeDecodeError as error:
            context = error.object[max(error.start - 20, 0) : error.end + 10]
            raise InvalidDataError(
                f"it starts as {encoding} text but has invalid bytes (near {context!r}), "
                "so it is damaged or mixes encodings; save it as UTF-8"
            ) from None


def _detect_encoding(block: bytes, next_block: bytes) -> str:
    # The sample must not end inside a UTF-8 sequence, or inside a 2-byte or 4-byte code unit.
    sample = block + CONTINUATION_BYTES.findall(next_block[:3])[0]
    sample += bytes(-len(sample) % 4)
    # Ids and numbers score as noise, so there is no threshold and ENCODINGS sets the priority.
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
    )
    if not matches:
        raise InvalidDataError(
            "it is not UTF-8, UTF-16 or Windows-1252 text, so it is binary, damaged or in "
            "another encoding; save it as UTF-8, plain or as gz, bz2 or xz"
        )
    return min((match.encoding for match in matches), key=ENCODINGS.index)


def _align_to_lines(fragments: Iterator[str]) -> Iterator[str]:
    """Yield MAX_LINE_LENGTH characters and the rest of their last line, with LF line ends.

    The checksum under --taxon depends on where the first chunk ends.
    """
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    max_chunk_length = 2 * MAX_LINE_LENGTH + 1
    buffer = newlines.decode(next(fragments, "").removeprefix("\ufeff"))
    for fragment in itertools.chain(fragments, [None]):
        buffer += newlines.decode(fragment or "", final=fragment is None)
        while buffer:
            end = buffer.find("\n", MAX_LINE_LENGTH, max_chunk_length) + 1 or max_chunk_length
            if end > len(buffer) and fragment is not None:
                break
            chunk, buffer = buffer[:end], buffer[end:]
            yield chunk


def _reject_nul(chunk: str) -> str:
    if "\0" in chunk:
        raise InvalidDataError(
            "it has NUL characters, so it is binary, damaged, or lacks the byte-order mark of "
            "its encoding"
        )
    return chunk


def _check_chunk(chunk: str) -> str:
    _reject_nul(chunk)
    # Only the last line of a chunk can be too long.
    if len(chunk) - 2 - chunk.rfind("\n", 0, -1) > MAX_LINE_LENGTH:
        raise InvalidDataError(f"it has a line of over {MAX_LINE_LENGTH:,} characters")
    return chunk


def check_malformed_fraction(malformed_count: int, row_count: int, first_problem: str) -> None:
    if malformed_count > MAX_MALFORMED_FRACTION * row_count:
        raise InvalidDataError(
            f"{malformed_count:,} of its {row_count:,} rows are malformed, which is over "
            f"{MAX_MALFORMED_FRACTION:.0%} ({first_problem})"
        )
