"""Reads the query papers from a text, a file or the warehouse."""

from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidOptionError, StateError, add_error_context
from gowh.warehouse.kernels.text_vectors import count_words
from gowh.warehouse.log import log
from gowh.warehouse.papers.knowledge_base_loader import load_papers
from gowh.warehouse.papers.methods.knowledge_base import Paper
from gowh.warehouse.sources.papers.id_lists import PaperKey
from gowh.warehouse.sources.papers.record import Record, build_record
from gowh.warehouse.store.disk import create_temporary_directory
from gowh.warehouse.store.steps import run_step

# Lazy, so that a --text query does not import the XML parser.
lazy from gowh.warehouse.sources.papers.reader import RejectedRecord, read_papers
lazy from gowh.warehouse.sources.text import unpack_file

MAX_TEXT_LENGTH = 200_000


def parse_query_text(text: str, is_title: bool) -> Paper:
    if len(text) > MAX_TEXT_LENGTH:
        raise InvalidOptionError(
            f"--text has {len(text):,} characters, over {MAX_TEXT_LENGTH:,}. Give the abstract."
        )
    if not text.strip():
        raise InvalidOptionError("--text is empty.")
    if not count_words([text], {}).nnz:
        raise InvalidOptionError(
            "--text contains no indexable words after stop words and numbers are removed: "
            f"{text[:60]!r}."
        )
    try:
        record = build_record({"title" if is_title else "abstract": text})
    except ValueError:
        raise InvalidOptionError("--text is empty, or is not valid UTF-8.") from None
    # This id matches no loaded paper, so even one with identical text can be a neighbour.
    return convert_record(record)._replace(paper_id="TEXT")


def read_query_file(con: DuckDBPyConnection, path: Path) -> list[Paper]:
    """Return the papers in `path`, with their missing fields filled from the warehouse."""
    records = read_records(path)
    keys = {
        field: [getattr(record, field) for record in records]
        for field in ("pmid", "doi", "text_key")
    }
    paper_ids = [
        paper_id for (paper_id,) in run_step(con, "papers/identify_query_papers", **keys).values
    ]
    papers = {paper.paper_id: paper for paper in load_papers(con, paper_ids)}
    for paper_id, record in zip(paper_ids, records, strict=True):
        fields = {
            field: value for field, value in convert_record(record)._asdict().items() if value
        }
        papers[paper_id] = papers.get(paper_id, Paper(paper_id))._replace(**fields)
    return [papers[paper_id] for paper_id in dict.fromkeys(paper_ids)]


def resolve_paper_keys(con: DuckDBPyConnection, keys: Sequence[PaperKey]) -> list[tuple[str, str]]:
    """Return each of `keys`, as text, with the paper_id of each loaded paper that it identifies."""
    rows = run_step(con, "papers/resolve_paper_keys", keys="\n".join(map(str, keys))).values
    return [(key, paper_id) for key, paper_id in rows]


def load_papers_by_key(con: DuckDBPyConnection, keys: Sequence[PaperKey]) -> list[Paper]:
    return load_papers(con, [paper_id for _, paper_id in resolve_paper_keys(con, keys)])


def load_candidate_papers(con: DuckDBPyConnection, with_curated: bool) -> list[Paper]:
    rows = run_step(con, "papers/select_candidate_papers", with_curated=with_curated).values
    if not rows:
        raise StateError(
            f"The warehouse has no {'' if with_curated else 'uncurated '}paper with text that is "
            "not retracted. Give --text, --pmid or a file of papers; --all-papers includes the "
            "curated papers."
        )
    return load_papers(con, [paper_id for (paper_id,) in rows])


def read_records(path: Path) -> list[Record]:
    rejected: list[RejectedRecord] = []
    with create_temporary_directory() as directory, add_error_context(f"Cannot read {path}"):
        records = list(read_papers(unpack_file(path, directory / "papers"), rejected))
    for line, reason, _ in rejected:
        log.warning(f"Line {line} of {path.name} is skipped: {reason}.")
    return [record for record in records if not record.is_deleted]


def convert_record(record: Record) -> Paper:
    return Paper(
        title=record.title or "",
        abstract=record.abstract or "",
        year=record.year,
        author_ids=record.author_ids or (),
        cited_ids=[f"PMID:{pmid}" for pmid in record.cited_pmids or ()],
        is_retracted=record.is_retracted,
    )
