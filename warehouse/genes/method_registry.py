"""The built-in gene methods, and the entry point group of other packages' methods."""

from gowh.warehouse.jobs.method_registry import MethodRegistry
lazy from gowh.warehouse.genes.methods.interface import GeneMethod

BUILTIN_METHODS = {
    "learned": "learned.method:Learned",
    "drw-knn": "drw_knn:DrwKnn",
    "drw": "drw:Drw",
    "drw-corpus": "drw:DrwCorpus",
    # A term is never disjoint from its child, so it shares the same information with each.
    "drw-disjoint": "drw:DrwEqual",
    "drw-equal": "drw:DrwEqual",
    "itss": "itss:Itss",
    "pill": "pill:Pill",
    "naive": "naive:Naive",
    "inferred": "inferred:Inferred",
    "homology": "homology:Homology",
}
DEFAULT_METHOD = "learned"
BASELINES = ("naive", "inferred")
DRW_PAPER_METHODS = tuple(
    name for name in BUILTIN_METHODS if name not in ("learned", "inferred", "homology")
)
METHODS_HELP = f"{', '.join(BUILTIN_METHODS)}, or a plug-in's name or MODULE:CLASS."

# An alias is evaluated lazily, so a base class that names it does not import SciPy.
type AnyGeneMethod = GeneMethod

_PACKAGE = "gowh.warehouse.genes.methods"
GENE_METHODS: MethodRegistry[GeneMethod] = MethodRegistry(
    family="gene method",
    interface=f"{_PACKAGE}.interface:GeneMethod",
    entry_point_group="gowh.gene_methods",
    builtins={name: f"{_PACKAGE}.{reference}" for name, reference in BUILTIN_METHODS.items()},
)
