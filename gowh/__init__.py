"""go-warehouse: the Gene Ontology, its annotations and predictions, in one DuckDB file."""

from pathlib import Path

# A wheel has warehouse/ and flows/ inside this package. A checkout has them beside it.
if not Path(__path__[0], "warehouse").is_dir():
    __path__.append(str(Path(__path__[0]).parent))

from gowh.api import *  # noqa: F403
from gowh.api import __all__ as __all__
lazy import gowh.methods as methods  # noqa: F401
