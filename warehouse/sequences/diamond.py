"""Runs the program DIAMOND on FASTA files."""

import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from gowh.warehouse.errors import MissingProgramError, ProgramError

SEARCH_OPTIONS = ("-k", "25", "-e", "0.001")
# sql/steps/sequences/insert_search.sql reads these columns.
OUTPUT_COLUMNS = ("qseqid", "sseqid", "pident", "length", "bitscore", "evalue")
ERROR_LINE_COUNT = 3


class DiamondTask(NamedTuple):
    query_path: Path
    target_path: Path
    output_path: Path
    thread_count: int


def describe_program() -> str:
    """Return the version of DIAMOND and the options of a search."""
    return " ".join([_run_diamond("version").strip(), "blastp", *SEARCH_OPTIONS])


def align_sequences(task: DiamondTask) -> None:
    """Write the hits of the queries among the targets to `task.output_path`."""
    index_path = task.output_path.with_suffix(".dmnd")
    common_options = ("--db", index_path, "--threads", task.thread_count, "--quiet")
    _run_diamond("makedb", "--in", task.target_path, *common_options)
    _run_diamond(
        "blastp",
        *("--query", task.query_path, "--out", task.output_path),
        *("--tmpdir", task.output_path.parent, "--outfmt", 6, *OUTPUT_COLUMNS),
        *SEARCH_OPTIONS,
        *common_options,
    )
    index_path.unlink()


def _run_diamond(command: str, *arguments: object) -> str:
    """Return the standard output of `diamond command arguments`."""
    if not (executable_path := shutil.which("diamond")):
        raise MissingProgramError(
            "The sequence search needs the program DIAMOND, and `diamond` is not on PATH. Install "
            "it with `apt install diamond-aligner`, `conda install -c conda-forge -c bioconda "
            "diamond` or `brew install diamond`, or from "
            "https://github.com/bbuchfink/diamond/releases."
        )
    try:
        process = subprocess.run(
            [executable_path, command, *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise ProgramError(f"Cannot run {executable_path}: {error.strerror}.") from None
    if process.returncode < 0:
        raise ProgramError(
            f"`diamond {command}` was terminated by signal {-process.returncode}. "
            "Check the available memory."
        )
    if process.returncode:
        message = " ".join(process.stderr.strip().splitlines()[-ERROR_LINE_COUNT:])
        raise ProgramError(
            f"`diamond {command}` failed with exit status {process.returncode}: {message}"
        )
    return process.stdout
