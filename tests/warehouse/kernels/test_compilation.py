"""Kernels cache their machine code if a cache directory is writable, and also run if none is."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gowh.warehouse import kernels

PROGRAM = """
import importlib, pkgutil
import numpy as np
from scipy.sparse import csr_array
from gowh.warehouse import kernels

for module in pkgutil.iter_modules(kernels.__path__, "gowh.warehouse.kernels."):
    importlib.import_module(module.name)
print(kernels.__path__[0])
scores, parents = np.array([[0.1, 0.4]]), csr_array([[0, 0], [1, 0]])
print(kernels.hierarchy.propagate_max_to_ancestors(scores, parents).tolist())
"""


@pytest.mark.parametrize("is_writable", [True, False])
def test_kernels_run_with_or_without_a_cache_directory(tmp_path, is_writable):
    package = tmp_path / "gowh" / "warehouse" / "kernels"
    shutil.copytree(Path(kernels.__file__).parent, package, ignore=lambda *_: ["__pycache__"])
    for parent in package.parents[:2]:
        (parent / "__init__.py").touch()
    home = tmp_path / "home"
    if not is_writable:
        # Root ignores permissions, but no user can create a directory at the path of a file.
        (package / "__pycache__").touch()
        home.touch()
    environment = os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
    environment.pop("NUMBA_CACHE_DIR", None)

    result = subprocess.run(
        [sys.executable, "-c", PROGRAM],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )

    assert result.stdout.splitlines() == [str(package), "[[0.4, 0.4]]"], result.stderr
    assert any(tmp_path.rglob("*.nbc")) == is_writable
