"""Computes the keys of checkpoints and caches."""

import hashlib
import pickle
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy
import scipy

from gowh.warehouse.resources import SQL_DIRECTORY

# The packages whose code determines a fitted model or a benchmark's result.
MODEL_PACKAGES = ("genes", "papers", "kernels", "jobs")


def compute_fingerprint(*values: object) -> str:
    """Return a hash of `values`, of our code and of the versions of NumPy and SciPy."""
    digest = hashlib.sha256(_compute_code_checksum())
    pickler = pickle.Pickler(SimpleNamespace(write=digest.update), pickle.HIGHEST_PROTOCOL)
    pickler.fast = True  # Without a memo, the hash is independent of object identity.
    pickler.dump(values)
    return digest.hexdigest()[:32]


@cache
def _compute_code_checksum() -> bytes:
    """Hash the source files, as the package version stays the same between commits."""
    root = Path(__file__).parents[1]
    paths = [path for package in MODEL_PACKAGES for path in sorted((root / package).rglob("*.py"))]
    digest = hashlib.sha256(f"{numpy.__version__} {scipy.__version__}".encode())
    for path in [*paths, *sorted(SQL_DIRECTORY.rglob("*.sql"))]:
        digest.update(path.read_bytes())
    return digest.digest()
