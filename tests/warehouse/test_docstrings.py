import doctest
import importlib
import pkgutil

from gowh.warehouse import kernels
from gowh.warehouse.papers import worklist


def test_doctests_pass():
    module_names = [
        module.name
        for package in (kernels, worklist)
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    ]
    results = [doctest.testmod(importlib.import_module(name)) for name in module_names]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0
