"""The options of `gowh export`."""

import re
from numbers import Integral
from pathlib import Path

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.options import HasRunId, Option, PathLike, parse_run_id
from gowh.warehouse.settings import SpeciesSettings

FORMATS = ("csv", "tsv", "parquet", "xlsx", "cafa", "gaf", "gmt")
DEFAULT_GROUP = "go-warehouse"
# No GO_REF describes these methods. This is the dRW paper (Yu et al., 2015), which they extend.
DEFAULT_REFERENCE = "DOI:10.1186/s12859-015-0713-y"


def _parse_source(source: object) -> str:
    if isinstance(source, str):
        return source
    if isinstance(source, bool) or not isinstance(getattr(source, "run_id", source), Integral):
        raise InvalidOptionError(f"Export a name, a query or a run, not a {type(source).__name__}.")
    return str(parse_run_id(source))


class ExportSettings(SpeciesSettings):
    """Write rows to a table, CAFA, GAF or GMT file.

    Example: gowh export gene_suggestion suggestions.xlsx
    """

    source: Option[str, str | int | HasRunId] = Option(
        kw_only=False, parse=_parse_source, help="A table or view, a query, or a run_id."
    )
    file: Option[Path, PathLike] = Option(
        kw_only=False, is_stored=False, help="Its extension selects the format; .gz compresses."
    )
    format: Option[str | None] = Option(
        default=None, choices=FORMATS, help=f"{', '.join(FORMATS)}."
    )
    method: Option[str | None] = Option(default=None, help="Only this method's rows.")
    min_score: Option[float | None] = Option(
        default=None,
        minimum=0,
        maximum=1,
        help="Only rows of at least this score. To gene_term it adds such predictions.",
    )
    assigned_by: Option[str | None] = Option(
        default=None, metavar="GROUP", help=f"Your group, for GAF.  [default: {DEFAULT_GROUP}]"
    )
    reference: Option[str | None] = Option(
        default=None, help="PMID, DOI or GO_REF of predicted GAF rows.  [default: the dRW paper]"
    )
    force: Option[bool] = Option(default=False, help="Replace the file if it exists.")

    def validate(self) -> None:
        if not self.format and self.extension not in FORMATS:
            raise InvalidOptionError(
                f"Cannot infer the format from {self.file.name}. Use one of the extensions "
                f".{', .'.join(FORMATS)}, or give --format."
            )
        self.format = self.format or self.extension
        if self.is_gzipped and self.format in ("parquet", "xlsx"):
            raise InvalidOptionError(f"{self.format} is compressed already. Omit .gz.")
        if self.gaf_options and self.format != "gaf":
            raise InvalidOptionError(
                f"--assigned-by and --reference are for gaf, not {self.format}."
            )
        if self.assigned_by is not None and not re.fullmatch(r"\w[\w.-]{0,99}", self.assigned_by):
            raise InvalidOptionError(
                f"--assigned-by '{self.assigned_by[:100]}' must be one word of letters, digits, "
                "dots, hyphens and underscores, such as FlyBase."
            )

    @property
    def gaf_options(self) -> dict[str, str]:
        options = {"assigned_by": self.assigned_by, "reference": self.reference}
        return {name: value for name, value in options.items() if value is not None}

    @property
    def extension(self) -> str:
        return Path(self.file.name.lower().removesuffix(".gz")).suffix[1:]

    @property
    def is_gzipped(self) -> bool:
        return self.file.suffix.lower() == ".gz"
