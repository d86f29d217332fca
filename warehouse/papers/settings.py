"""The options of the commands about papers."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from gowh.warehouse.errors import InvalidOptionError, NotFoundError
from gowh.warehouse.jobs.method_settings import MethodSettings
from gowh.warehouse.options import Option, PathLike
from gowh.warehouse.papers.method_registry import (
    BUILTIN_METHODS,
    DEFAULT_METHOD,
    METHODS_HELP,
    PAPER_METHODS,
    AnyPaperMethod,
)
from gowh.warehouse.settings import MAX_SEED, AspectSettings, Settings
from gowh.warehouse.sources.papers.id_lists import (
    PaperKey,
    find_paper_keys,
    parse_paper_keys,
    read_id_list,
)

LEVELS = ("PM", "T+A", "T")
EXPERIMENTS = ("hash", "titles", "authors", "top-50", "no-protein-binding", "species", "year")
MAX_TOP = 1000


def _parse_papers_path(value: object) -> Path:
    if isinstance(value, str | os.PathLike) and os.access(Path(value).expanduser(), os.F_OK):
        return Path(value).expanduser()
    raise NotFoundError(
        f"There is no file '{value!s:.60}'. For a text use --text, and for a PMID --pmid "
        "(text= and pmid= in Python)."
    )


class KnowledgeBaseSettings(Settings):
    species: Option[str | None, str | int | None] = Option(
        default=None, help="Learn from this species' papers only.  [default: all]"
    )


class SplitSettings(KnowledgeBaseSettings):
    seed: Option[int] = Option(
        default=0, minimum=0, maximum=MAX_SEED, help="Seed of the hash split."
    )


class TuneSettings(SplitSettings):
    """Fit GOTA's exponents to your papers, for `suggest` to use."""


class SuggestSettings(MethodSettings[AnyPaperMethod], AspectSettings, KnowledgeBaseSettings):
    """Suggest GO terms for papers, with reasons.

    With no file, text or PMID, it takes the loaded papers that nobody has curated. What it finds
    for loaded papers is saved in paper_prediction.

    Example: gowh suggest --text "Wingless signalling patterns the wing disc"
    """

    registry = PAPER_METHODS

    file: Option[Path | None, PathLike | None] = Option(
        default=None,
        kw_only=False,
        is_stored=False,
        parse=_parse_papers_path,
        help="Papers, in any format that `load` takes.",
    )
    text: Option[str | None] = Option(
        default=None,
        is_stored=False,
        help="An abstract or any text, or a list of PMIDs and DOIs; - reads standard input.",
    )
    pmids: Option[Sequence[PaperKey] | None, int | str | Iterable[int | str] | None] = Option(
        alias="pmid", default=None, parse=parse_paper_keys, help="A paper's PMID or DOI."
    )
    all_papers: Option[bool] = Option(default=False, help="Every loaded paper, curated ones too.")
    method: Option[str, str | type] = Option(
        default=DEFAULT_METHOD, parse=PAPER_METHODS.parse_name, help=METHODS_HELP
    )
    level: Option[str] = Option(
        default="PM", choices=LEVELS, help="What is read: PM (all), T+A (title and abstract) or T."
    )
    top: Option[int] = Option(default=10, minimum=1, maximum=MAX_TOP, help="Terms for each paper.")
    calibration: Option[Path | None, PathLike | None] = Option(
        default=None,
        metavar="FILE",
        help="Your own off-topic papers, to set the confidence levels.",
    )

    def validate(self) -> None:
        super().validate()
        if self.file and (keys := read_id_list(self.file)):
            self.file, self.pmids = None, [*keys, *(self.pmids or ())]
        if self.text and (keys := find_paper_keys(self.text)):
            self.text, self.pmids = None, [*keys, *(self.pmids or ())]
        if sum(map(bool, (self.file, self.text is not None, self.pmids, self.all_papers))) > 1:
            raise InvalidOptionError("Give one of a file, --text, --pmid and --all-papers.")

    def list_methods(self) -> Sequence[str]:
        return [self.method]

    @property
    def is_query(self) -> bool:
        return self.text is not None or self.file is not None


class PaperBenchmarkSettings(MethodSettings[AnyPaperMethod], SplitSettings):
    """Hold out curated papers, and measure which methods find their terms.

    It prints the first experiment over all of GO at k = 10. The view paper_benchmark has the rest,
    and the table metric has the t-tests. If it is interrupted, the same command resumes it.

    Example: gowh benchmark papers --experiment hash --method bm25-knn
    """

    registry = PAPER_METHODS

    methods: Option[Sequence[str], str | type | Iterable[str | type]] = Option(
        alias="method",
        default=tuple(BUILTIN_METHODS),
        parse=PAPER_METHODS.parse_names,
        help=f"{METHODS_HELP}  [default: all]",
    )
    levels: Option[Sequence[str]] = Option(
        alias="level", default=LEVELS, choices=LEVELS, help="PM, T+A or T.  [default: all]"
    )
    experiments: Option[Sequence[str]] = Option(
        alias="experiment",
        default=EXPERIMENTS,
        choices=EXPERIMENTS,
        help=f"{', '.join(EXPERIMENTS)}.  [default: all]",
    )
    against: Option[str, str | type] = Option(
        default="gota",
        parse=PAPER_METHODS.parse_name,
        help="The method that the t-tests compare with.",
    )
    tune: Option[bool] = Option(
        default=False, help="Tune the exponents on each split's validation papers."
    )

    def validate(self) -> None:
        self.methods = [self.against, *self.methods]
        super().validate()

    def list_methods(self) -> Sequence[str]:
        return self.methods
