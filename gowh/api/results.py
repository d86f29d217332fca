"""Converts the result of a job to what the Python API returns."""

# String annotations keep pandas from being imported at start-up.
from __future__ import annotations

from contextlib import AbstractContextManager
from dataclasses import dataclass

lazy from pandas import DataFrame

from gowh.dispatch import JobResult
from gowh.warehouse.store.steps import Rows

# @dataclass looks its annotations up, which would import pandas; an alias defers that.
type Summary = DataFrame


@dataclass(frozen=True)
class Run:
    """A finished job: its key in the `run` table, and the rows that its command prints."""

    run_id: int
    summary: Summary


def convert_to_run(result: JobResult) -> Run:
    summary = convert_to_frame(result)
    return Run(int(summary["run_id"].iloc[0]), summary)


def convert_to_frame(result: JobResult) -> DataFrame:
    if isinstance(result, Rows):
        # Nullable types keep an integer column with NULLs from becoming floats.
        return DataFrame(list(result.values), columns=list(result.columns)).convert_dtypes()
    if isinstance(result, AbstractContextManager):
        with result as cursor:
            return cursor.df()
    return result


def discard_result(_result: JobResult) -> None:
    return None
