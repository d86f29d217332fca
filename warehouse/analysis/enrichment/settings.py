"""The options of `gowh enrich`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gowh.warehouse.analysis.settings import GeneList, GeneListInput, parse_gene_list
from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.options import Option, PathLike
from gowh.warehouse.settings import EVIDENCE_HELP, MAX_SEED, ScopeSettings
lazy from gowh.warehouse.analysis.enrichment.python_inputs import convert_to_columns

TABLE_TERM_COUNT = 25
DEFAULT_MIN_SCORE = 0.3
DEFAULT_MAX_P = 0.05
DEFAULT_MAX_FDR = 0.05
GSEA_MIN_SIZE, GSEA_MAX_SIZE = 10, 500
PLOT_FORMATS = ("svg", "pdf", "png")

# A file, the entries of one list, or the cells of a table by column name.
StudyInput = GeneList | dict[str, list[str]]


def _parse_study(value: Any) -> StudyInput:
    if isinstance(value, str | os.PathLike):
        return parse_gene_list(value)
    return convert_to_columns(value) or parse_gene_list(value)


class EnrichSettings(ScopeSettings):
    """Find the enriched terms of a gene list, a table of results or a ranking.

    Example: gowh enrich deseq2.csv --aspect BP --plot terms.pdf
    """

    genes: Option[StudyInput, GeneListInput | Mapping[Any, Any]] = Option(
        kw_only=False,
        parse=_parse_study,
        metavar="FILE",
        help="A list of genes, a table of results or a .rnk file; - is standard input.",
    )
    background: Option[GeneList | None, GeneListInput | None] = Option(
        default=None,
        parse=parse_gene_list,
        metavar="FILE",
        help="The genes that could have been listed.  "
        "[default: a table's tested genes, else all annotated]",
    )
    method: Option[str | None] = Option(
        default=None,
        choices=("fisher", "elim", "gsea"),
        help="fisher, elim or gsea.  [default: gsea for a ranking, else fisher]",
    )
    rank: Option[str | None] = Option(
        default=None, metavar="COLUMN", help="Rank the genes by this column, and run gsea."
    )
    by: Option[str | None] = Option(
        default=None,
        metavar="COLUMN",
        help="One list for each value; none pools them.  [default: a cluster or contrast column]",
    )
    gene_column: Option[str | None] = Option(
        default=None, metavar="COLUMN", help="The genes.  [default: detected]"
    )
    p_column: Option[str | None] = Option(
        default=None, metavar="COLUMN", help="The P-values of --max-p.  [default: the adjusted]"
    )
    fold_change_column: Option[str | None] = Option(
        default=None, metavar="COLUMN", help="The fold changes.  [default: detected]"
    )
    max_p: Option[float | None] = Option(
        default=None, minimum=0, maximum=1, help=f"A hit's P-value.  [default: {DEFAULT_MAX_P}]"
    )
    min_log_fold_change: Option[float | None] = Option(
        default=None, minimum=0, help="A hit's absolute log2 fold change.  [default: 0]"
    )
    direction: Option[str | None] = Option(
        default=None,
        choices=("split", "up", "down", "pooled"),
        help="split, up, down or pooled.  "
        "[default: up for markers, pooled for a table of hits, else split]",
    )
    gene_sets: Option[Path | None, PathLike | None] = Option(
        default=None, metavar="FILE", help="Test the sets of this GMT file instead of GO."
    )
    min_size: Option[int | None] = Option(
        default=None,
        minimum=1,
        help=f"Background genes of a tested term.  [default: {GSEA_MIN_SIZE} for gsea, else 1]",
    )
    max_size: Option[int | None] = Option(
        default=None, minimum=1, help=f"Likewise.  [default: {GSEA_MAX_SIZE} for gsea, else all]"
    )
    evidence: Option[str] = Option(default="all", help=EVIDENCE_HELP)
    min_score: Option[float | None] = Option(
        default=None,
        minimum=0.1,
        maximum=1,
        help="Count predictions of at least this score as annotations.  "
        f"[default: {DEFAULT_MIN_SCORE} for a species that was predicted from FASTA, else none]",
    )
    compare: Option[str | None] = Option(
        default=None, metavar="SNAPSHOT", help="List what changed since this snapshot, and why."
    )
    fdr: Option[float] = Option(
        default=1.0, minimum=0, maximum=1, help="Keep the terms up to this fdr."
    )
    top: Option[int | None] = Option(
        default=None,
        minimum=1,
        help=f"Terms to keep of each list.  [default: {TABLE_TERM_COUNT} in a table, else all]",
    )
    show: Option[str | None] = Option(
        default=None,
        choices=("representatives", "terms", "ids"),
        help="representatives, terms, or ids: what each entry matched.  "
        "[default: representatives in a table, else terms]",
    )
    seed: Option[int] = Option(default=0, minimum=0, maximum=MAX_SEED, help="For gsea.")
    plot: Option[Path | None, PathLike | None] = Option(
        default=None, metavar="FILE", help="Write a dot plot: .svg, .pdf or .png."
    )
    plot_term: Option[str | None] = Option(
        default=None, metavar="TERM", help="With gsea, plot this term's running sum instead."
    )
    report: Option[Path | None, PathLike | None] = Option(
        default=None, metavar="FILE", help="Write one HTML file with the figures and the table."
    )
    force: Option[bool] = Option(default=False, help="Replace those files if they exist.")

    def validate(self) -> None:
        super().validate()
        has_output = self.plot or self.report
        conflicts = {
            "--min-score excludes --snapshot, --compare and --gene-sets": (
                self.min_score and (self.snapshot or self.compare or self.gene_sets)
            ),
            f"--rank requires --method gsea; got {self.method}": (
                self.rank and self.method not in (None, "gsea")
            ),
            "--method elim requires GO's hierarchy. Omit --gene-sets": (
                self.method == "elim" and self.gene_sets
            ),
            "--compare is for Fisher's test on GO, without --plot or --report": self.compare
            and (self.gene_sets or self.method not in (None, "fisher") or has_output),
            f"--min-size {self.min_size} exceeds --max-size {self.max_size}": (
                self.max_size and (self.min_size or 1) > self.max_size
            ),
            f"--plot must end in .{', .'.join(PLOT_FORMATS)}; got {self.plot}": (
                self.plot and self.plot.suffix.lower()[1:] not in PLOT_FORMATS
            ),
            f"--report must end in .html or .htm; got {self.report}": (
                self.report and self.report.suffix.lower() not in (".html", ".htm")
            ),
            "--plot-term requires --plot or --report": self.plot_term and not has_output,
            "--show ids runs no test. Omit --plot and --report": self.show == "ids" and has_output,
        }
        for message, is_conflict in conflicts.items():
            if is_conflict:
                raise InvalidOptionError(f"{message}.")

    @property
    def max_fdr(self) -> float:
        """The fdr up to which a term is significant."""
        return self.fdr if self.fdr < 1 else DEFAULT_MAX_FDR
