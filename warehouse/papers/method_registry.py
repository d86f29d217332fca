"""The built-in paper methods, and the entry point group of other packages' methods."""

from gowh.warehouse.jobs.method_registry import MethodRegistry
lazy from gowh.warehouse.papers.methods.interface import PaperMethod

BUILTIN_METHODS = {
    "learned": "learned.method:Learned",
    "gota-prior": "gota:GotaPrior",
    "gota": "gota:Gota",
    "gota-papers": "gota:GotaPapers",
    "gota-terms": "gota:GotaTerms",
    "gota-no-authors": "gota:GotaNoAuthors",
    "author-knn": "baselines:AuthorKnn",
    "bm25-knn": "baselines:Bm25Knn",
    "rand-fr": "baselines:RandFr",
    "rand-ic": "baselines:RandIc",
}
DEFAULT_METHOD = "learned"
METHODS_HELP = f"{', '.join(BUILTIN_METHODS)}, or a plug-in's name or MODULE:CLASS."

# An alias is evaluated lazily, so a base class that names it does not import SciPy.
type AnyPaperMethod = PaperMethod

_PACKAGE = "gowh.warehouse.papers.methods"
PAPER_METHODS: MethodRegistry[PaperMethod] = MethodRegistry(
    family="paper method",
    interface=f"{_PACKAGE}.interface:PaperMethod",
    entry_point_group="gowh.paper_methods",
    builtins={name: f"{_PACKAGE}.{reference}" for name, reference in BUILTIN_METHODS.items()},
)
