"""Reads BibTeX and BibLaTeX, as databases and reference managers export them."""

import logging
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import Block, Entry, ImplicitComment, ParsingFailedBlock, String

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources.papers.dois import find_doi
from gowh.warehouse.sources.papers.latex import decode_latex
from gowh.warehouse.sources.papers.lines import clean_lines
from gowh.warehouse.sources.papers.pmids import find_record_pmid
from gowh.warehouse.sources.papers.record import RawRecord
from gowh.warehouse.sources.table import get_column_key

FIELD_LINE_PATTERN = re.compile(r'^[ \t,]*[\w-]+[ \t]*=[ \t]*[{"]', re.MULTILINE)
VALUE_DELIMITER_PATTERN = re.compile(r'\\.|[{}"#]')

# Both libraries log problems that this reader reports or recovers from.
for library_name in ("bibtexparser", "pylatexenc"):
    logging.getLogger(library_name).setLevel(logging.CRITICAL)


def read_bibtex(path: Path) -> Iterator[RawRecord]:
    with path.open(encoding="utf-8") as lines:
        # The default middleware skips entries with a repeated key, and does not concatenate.
        blocks = parse_string("".join(clean_lines(lines)), parse_stack=[]).blocks
    macros: dict[str, str] = {}
    for parsed_block in blocks:
        block = _unwrap_duplicate(parsed_block)
        line, source = (block.start_line or 0) + 1, {"text": block.raw}
        match block:
            case String():
                macros[block.key.lower()] = _expand_value(block.value, macros)
            case Entry():
                try:
                    yield RawRecord(line, _convert_fields(_read_fields(block, macros)))
                except ValueError as error:
                    yield RawRecord(line, source, str(error))
            case ParsingFailedBlock() if block is blocks[-1]:
                raise InvalidDataError(
                    f"the entry at line {line} is incomplete, so the file looks cut off"
                )
            case ParsingFailedBlock():
                yield RawRecord(line, source, "its braces, quotes or commas are not valid BibTeX")
            case ImplicitComment() if FIELD_LINE_PATTERN.search(block.comment):
                yield RawRecord(line, source, "it has fields outside an entry; check `@` and `}`")


def _unwrap_duplicate(block: Block) -> Block:
    """Return the block that a repeated citation key or field name made the parser reject."""
    while isinstance(block, ParsingFailedBlock) and block.ignore_error_block:
        block = block.ignore_error_block
    return block


def _read_fields(entry: Entry, macros: Mapping[str, str]) -> dict[str, str]:
    """Return the non-empty fields by key. As in BibTeX, the first of a repeated field applies."""
    fields: dict[str, str] = {}
    for field in entry.fields:
        # The parser includes `%` comments in the name that follows them.
        name, value = re.sub("%.*", "", field.key), _expand_value(field.value, macros)
        if "\n" in name.strip():
            raise ValueError(f"{name.strip()[:40]!r} is not a field name")
        if value.strip():
            fields.setdefault(get_column_key(name), value)
    return fields


def _expand_value(value: str, macros: Mapping[str, str]) -> str:
    """Concatenate the parts of `value` around `#`, each without delimiters or from `macros`."""
    parts, start, depth, is_quoted = [], 0, 0, False
    for match in VALUE_DELIMITER_PATTERN.finditer(value):
        depth += (match[0] == "{") - (match[0] == "}")
        is_quoted ^= match[0] == '"' and not depth
        if match[0] == "#" and not (depth or is_quoted):
            parts.append(value[start : match.start()])
            start = match.end()
    return "".join(
        part[1:-1] if part.startswith(("{", '"')) else macros.get(part.lower(), part)
        for part in map(str.strip, [*parts, value[start:]])
    )


def _convert_fields(fields: Mapping[str, str]) -> dict[str, Any]:
    def get_text(*names: str) -> str:
        return decode_latex(next((fields[name] for name in names if name in fields), ""))

    def get_verbatim(name: str) -> str:
        return re.sub(r"[\\{}]", "", fields.get(name, "").replace(r"\textunderscore", "_"))

    is_pubmed_eprint = get_text("eprinttype", "archiveprefix").lower() in ("pubmed", "pmid")
    links = [get_verbatim("url"), get_verbatim("eprint")]
    notes = [line.strip() for line in get_verbatim("note").split("\n")]
    names = split_multiple_persons_names(" ".join(fields.get("author", "").split()))
    return {
        "pmid": get_text("pmid", "pubmedid")
        or (get_verbatim("eprint") if is_pubmed_eprint else find_record_pmid(links, notes)),
        "doi": find_doi(get_verbatim("doi"))
        or next((link for link in links if "doi.org/" in link), None),
        "title": get_text("title"),
        "abstract": get_text("abstract"),
        "year": get_text("year", "date"),
        "journal": get_text("journal", "journaltitle", "booktitle"),
        # Scopus separates names with semicolons.
        "authors": [
            name
            for group in names
            for name in decode_latex(group).split(";")
            if name not in ("others", "[Anonymous]")
        ],
        "is_retracted": "retracted" in get_text("type").lower(),
    }
