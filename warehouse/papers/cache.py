"""Stores built suggesters and worklist rankers in the user's cache directory."""

import atexit
import os
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import Any

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidDataError, NotFoundError
from gowh.warehouse.jobs.fingerprint import compute_fingerprint
from gowh.warehouse.jobs.method_registry import MethodSpec, translate_method_errors
from gowh.warehouse.jobs.pickles import load_pickle, save_pickle
from gowh.warehouse.log import log
from gowh.warehouse.papers.knowledge_base_loader import (
    build_knowledge_base_key,
    load_knowledge_base,
    load_tuned_exponents,
    resolve_species,
)
from gowh.warehouse.papers.method_registry import DEFAULT_METHOD, PAPER_METHODS
from gowh.warehouse.papers.methods.interface import Exponents, PaperMethod
from gowh.warehouse.papers.methods.knowledge_base import KnowledgeBase
from gowh.warehouse.papers.query_papers import convert_record, read_records
from gowh.warehouse.papers.settings import SuggestSettings
from gowh.warehouse.papers.species.loader import load_species
from gowh.warehouse.papers.species.model import COEFFICIENTS_PATH, LoadedSpecies
from gowh.warehouse.papers.species.organisms import ORGANISMS_PATH
from gowh.warehouse.papers.suggester import Suggester
from gowh.warehouse.resources import DATA_DIRECTORY, get_cache_directory
from gowh.warehouse.store.disk import translate_write_errors
from gowh.warehouse.store.steps import run_step
lazy from gowh.warehouse.papers.worklist.training import train_ranker

BUNDLED_CALIBRATION_PATH = DATA_DIRECTORY / "non_biological.jsonl"
MIN_CALIBRATION_TEXTS = 20
MAX_CACHED_MODELS = 6
# Without it, concurrent threads would each build or load a copy.
_cache_lock = RLock()


def ensure_suggester_file(con: DuckDBPyConnection, settings: SuggestSettings) -> Path:
    """Return the file of the suggester for this warehouse, and build it if it is absent."""
    species, [spec] = resolve_species(con, settings.species), settings.resolve_methods()
    exponents = load_tuned_exponents(con, species)
    calibration_path = settings.calibration or BUNDLED_CALIBRATION_PATH
    if not calibration_path.is_file():
        raise NotFoundError(f"There is no file of calibration texts at {calibration_path}.")

    def load_inputs() -> tuple[KnowledgeBase, LoadedSpecies]:
        knowledge_base = load_knowledge_base(con, species)
        return knowledge_base, load_species(con, knowledge_base)

    return _ensure_file(
        spec.name,
        (
            spec,
            exponents,
            [path.read_bytes() for path in (calibration_path, ORGANISMS_PATH, COEFFICIENTS_PATH)],
        ),
        build_knowledge_base_key(con, species),
        load_inputs,
        lambda inputs: _build_suggester(*inputs, spec, exponents, calibration_path),
    )


def ensure_ranker_file(
    con: DuckDBPyConnection, suggester_path: Path, species_name: str | None
) -> Path:
    """Return the file of the worklist's ranker, which contains the suggester."""
    species = resolve_species(con, species_name)
    parameters = suggester_path.name, species, run_step(con, "papers/select_gene_inputs").values

    def build_ranker(_inputs: None) -> object:
        log.info("Training the worklist's ranker, which later commands reuse")
        return train_ranker(con, load_model(suggester_path), species)

    return _ensure_file("the worklist's ranker", parameters, None, lambda: None, build_ranker)


def _ensure_file[Inputs](
    description: str,
    parameters: object,
    input_key: object,
    load_inputs: Callable[[], Inputs],
    build_model: Callable[[Inputs], object],
) -> Path:
    """Return the cache file of a model, and build it if it is absent.

    The file's name is a hash of the inputs, which many loads leave unchanged. Reading them is slow,
    so a pointer file that is named after `input_key` stores that name.
    """
    directory = get_cache_directory("indexes")
    pointer_file = directory / f"{compute_fingerprint(parameters, input_key)}.pointer"
    with (
        _cache_lock,
        translate_write_errors(f"to {directory}", "Set GOWH_CACHE to use another cache directory."),
    ):
        if not (path := _read_pointer(pointer_file)):
            inputs = load_inputs()
            path = directory / f"{compute_fingerprint(parameters, inputs)}.pickle"
            if not path.exists():
                model = build_model(inputs)
                with translate_method_errors(f"Cannot pickle {description}", except_for=OSError):
                    save_pickle(path, model, is_durable=True)
                _evict_old_files(directory)
            pointer_file.write_text(path.name)
        os.utime(path)
    return path


def _read_pointer(pointer_file: Path) -> Path | None:
    with suppress(FileNotFoundError):
        if (path := pointer_file.parent / pointer_file.read_text()).is_file():
            return path
    return None


def _build_suggester(
    knowledge_base: KnowledgeBase,
    species: LoadedSpecies,
    spec: MethodSpec[PaperMethod],
    exponents: Exponents,
    calibration_path: Path,
) -> Suggester:
    texts = [paper for paper in map(convert_record, read_records(calibration_path)) if paper.text]
    if len(texts) < MIN_CALIBRATION_TEXTS:
        raise InvalidDataError(
            f"Calibration needs {MIN_CALIBRATION_TEXTS} texts; {calibration_path} has {len(texts)}."
        )
    log.info("Building the index, which later commands reuse")
    if spec.load_class().requires_papers and not knowledge_base.papers:
        spec = PAPER_METHODS.resolve_method(DEFAULT_METHOD)
    return Suggester(spec, knowledge_base, species, exponents, texts)


def _evict_old_files(directory: Path) -> None:
    for path in sorted(directory.glob("*.pickle"), key=os.path.getmtime)[:-MAX_CACHED_MODELS]:
        path.unlink(missing_ok=True)
    for pointer_file in directory.glob("*.pointer"):
        if not _read_pointer(pointer_file):
            pointer_file.unlink(missing_ok=True)


def load_model(path: Path) -> Any:
    with _cache_lock:
        return _load_cached_model(path)


_load_cached_model = lru_cache(maxsize=2)(load_pickle)
# A Booster that outlives XGBoost's module prints an error when it is deleted.
atexit.register(_load_cached_model.cache_clear)
