"""Searches pairs of sequence sets with DIAMOND, once each, and stores the hits."""

import os
import sys
from collections.abc import Mapping, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.kernels.threads import WORKER_COUNT
from gowh.warehouse.log import log
from gowh.warehouse.sequences.diamond import DiamondTask, align_sequences, describe_program
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.disk import create_temporary_directory, require_writable
from gowh.warehouse.store.steps import get_utc_timestamp, iterate_rows, run_step

# More queries are split among several tasks, each of which reports progress.
MAX_QUERY_COUNT = 50_000


class Search(NamedTuple):
    """A pair of sequence sets. The checksums identify them, as a removed set's id is reused."""

    query_set_id: int
    target_set_id: int
    query_sha256: str
    target_sha256: str


def search_homologues(database: Path, pairs: Sequence[tuple[int, int]], executor: Executor) -> None:
    """Store the hits of each (query, target) pair of sequence_set_id that has not been searched.

    A pair is skipped if one of its sets is not loaded, or is removed during the search.
    """
    with create_temporary_directory() as directory:
        with open_read_only(database) as con:
            if not (searches := _list_missing_searches(con, pairs)):
                return
            program = describe_program()
            require_writable(database)
            tasks = _prepare_tasks(con, searches, directory)
        log.info("Searching for homologues with DIAMOND; pairs of FASTA files: %d", len(tasks))
        # The largest targets come first, so that the workers finish together.
        ordered_tasks = sorted(
            chain(*tasks.values()), key=lambda task: -task.target_path.stat().st_size
        )
        executor.run_batches(align_sequences, ordered_tasks, "Searching for homologues")
        _store_searches(database, tasks, program)


def _list_missing_searches(
    con: DuckDBPyConnection, pairs: Sequence[tuple[int, int]]
) -> list[Search]:
    rows = run_step(con, "sequences/select_missing_searches", pairs=list(map(list, pairs)))
    return [Search(*row) for row in rows.values]


def _prepare_tasks(
    con: DuckDBPyConnection, searches: Sequence[Search], directory: Path
) -> dict[Search, list[DiamondTask]]:
    query_paths = {
        set_id: _write_fasta(con, set_id, directory / f"query-{set_id}", MAX_QUERY_COUNT)
        for set_id in {search.query_set_id for search in searches}
    }
    target_paths = {
        set_id: _write_fasta(con, set_id, directory / f"target-{set_id}", sys.maxsize)[0]
        for set_id in {search.target_set_id for search in searches}
    }
    # The executor runs up to WORKER_COUNT tasks at a time.
    task_count = sum(len(query_paths[search.query_set_id]) for search in searches)
    thread_count = max(1, (os.process_cpu_count() or 1) // min(task_count, WORKER_COUNT))
    return {
        search: [
            DiamondTask(
                query_path=query_path,
                target_path=target_paths[search.target_set_id],
                output_path=directory / f"{query_path.stem}-{search.target_set_id}.tsv",
                thread_count=thread_count,
            )
            for query_path in query_paths[search.query_set_id]
        ]
        for search in searches
    }


def _write_fasta(
    con: DuckDBPyConnection, sequence_set_id: int, prefix: Path, max_record_count: int
) -> list[Path]:
    """Write the set's sequences with their line numbers as ids, and return the files' paths."""
    query = "SELECT line, residues FROM history.sequence WHERE sequence_set_id = ? ORDER BY line"
    rows, paths = iterate_rows(con.execute(query, [sequence_set_id])), []
    for index, part in groupby(enumerate(rows), lambda item: item[0] // max_record_count):
        paths.append(prefix.with_name(f"{prefix.name}-{index}.fasta"))
        with paths[-1].open("w", encoding="ascii") as output:
            output.writelines(f">{line}\n{residues}\n" for _, (line, residues) in part)
    return paths


def _store_searches(
    database: Path, tasks: Mapping[Search, list[DiamondTask]], program: str
) -> None:
    pairs = [(search.query_set_id, search.target_set_id) for search in tasks]
    with open_write_transaction(database) as con:
        for search in sorted(tasks.keys() & _list_missing_searches(con, pairs)):
            run_step(
                con,
                "sequences/insert_search",
                query_set_id=search.query_set_id,
                target_set_id=search.target_set_id,
                paths=[str(task.output_path) for task in tasks[search]],
                program=program,
                now=get_utc_timestamp(),
            )
