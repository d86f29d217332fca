"""The registry of the formats that `gowh load` reads.

The command line imports this module at start-up, so it refers to readers by name.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal
lazy from pkgutil import resolve_name

# A companion file describes the ids of a GPAD file.
Role = Literal["release", "snapshot", "companion", "id_map", "papers", "taxon_file", "sequences"]
Syntax = Literal["text", "xml", "json_array"]


@dataclass(frozen=True, kw_only=True)
class InputFormat:
    """How to detect and read one format. It has either a `reader` or a `step`.

    For the roles snapshot, id_map and companion, both read the view `input_cell`. A step may use
    `$taxon_id`, and a reader is called with `(con, input_file, taxon_id)`. For a snapshot they
    create the view `mapped_row`, and a step may also use `$first_line`. For an id map they create
    the table `parsed_id_entry`. A reader of papers takes a path and yields `RawRecord`s,
    one of a taxon file returns `TaxonStatement`s, and one of sequences `ProteinRecord`s.
    """

    name: str
    role: Role
    reader: str | None = None  # As `module:function`.
    step: str | None = None  # Relative to sql/steps, without `.sql`.

    # Searched in the first chunk of a file that has this `syntax`, with MULTILINE and IGNORECASE.
    signature: str | None = None
    fallback_signature: str | None = None  # Searched only if no format's `signature` matches.
    syntax: Syntax = "text"
    # These select the files of a watched directory. Detection never uses a file's name.
    extensions: tuple[str, ...] = ()
    file_name_pattern: str | None = None

    # Valid lines are at least this long, except for a minority, such as `[Term]` in OBO.
    min_line_length: int = 0
    # Every line has its taxon id, so --taxon can filter lines before they are parsed.
    has_taxon_column: bool = False
    delimiter: str | None = None  # None means that it is detected.

    # For the role snapshot.
    display_name: str | None = None  # Stored in `snapshot.format`; the default is `name`.
    min_column_count: int = 1
    has_version_line: bool = False
    requires_date: bool = False  # If False, an undated file takes its modification date.
    uses_companions: bool = False

    # For the role id_map: the action if the map links to no gene of the present. With "reject",
    # a map whose ids mostly identify several genes is rejected too.
    if_unlinked: Literal["ignore", "warn", "reject"] = "warn"

    def import_reader(self) -> Callable[..., Any]:
        assert self.reader, f"the format {self.name} has no reader"
        reader: Callable[..., Any] = resolve_name(self.reader)
        return reader


# Quotes, comment markers or a delimiter, within one line.
SEPARATOR = r"[^\w\n]{0,9}"
CELL = r"[^\t\n]*"
# An OBO file up to the id of its first term.
FIRST_STANZA = r"\A(?>(?s:.*?)^ *\[Term\])\s+id: *"

# Signatures are tried in this order. The formats without one are tables, which `detect_format`
# classifies by their columns.
INPUT_FORMATS = {
    input_format.name: input_format
    for input_format in (
        InputFormat(
            name="pubmed-xml",
            role="papers",
            reader="gowh.warehouse.sources.papers.pubmed_xml:read_pubmed_xml",
            signature=r"<(Pubmed(Book)?Article|MedlineCitation)",
            syntax="xml",
            extensions=("xml",),
        ),
        InputFormat(
            name="fasta",
            role="sequences",
            reader="gowh.warehouse.sources.fasta:read_fasta",
            signature=r"\A(?:\s|[;#].*\n)*+>",
            extensions=("fasta", "fa", "faa", "fas", "pep"),
        ),
        InputFormat(
            name="jsonl",
            role="papers",
            reader="gowh.warehouse.sources.papers.tabular:read_jsonl",
            signature=r'\A(?:[^\n{,;\t|]*\n){0,30}\s*\{\s*"',
            extensions=("jsonl",),
            min_line_length=8,
        ),
        InputFormat(
            name="gpad",
            role="snapshot",
            reader="gowh.warehouse.sources.annotations.gpad:read_gpad",
            signature=rf"^{SEPARATOR}gpad?-version",
            extensions=("gpad", "gpa"),
            min_line_length=30,
            display_name="GPAD",
            min_column_count=10,
            has_version_line=True,
            requires_date=True,
            uses_companions=True,
        ),
        InputFormat(
            name="gpi",
            role="companion",
            reader="gowh.warehouse.sources.annotations.gpad:read_gpi",
            signature=rf"^{SEPARATOR}gpi-version",
            extensions=("gpi",),
            min_line_length=30,
        ),
        InputFormat(
            name="gaf",
            role="snapshot",
            step="annotations/from_gaf",
            signature=rf"^{SEPARATOR}gaf-version",
            fallback_signature=(
                rf"^({CELL}\t){{4}}{SEPARATOR}GO:\d{CELL}\t{CELL}\t"
                rf"{SEPARATOR}[A-Z]{{2,3}}\b({CELL}\t){{6}}"
            ),
            extensions=("gaf",),
            file_name_pattern=r"gene_association\.\w+",
            min_line_length=50,
            has_taxon_column=True,
            display_name="GAF",
            min_column_count=15,
            has_version_line=True,
            requires_date=True,
        ),
        InputFormat(
            name="taxon-constraints",
            role="taxon_file",
            reader="gowh.warehouse.sources.taxon_files:read_constraints",
            # Unlike those of an ontology, its terms have no name.
            signature=rf"{FIRST_STANZA}GO:\d+\s+(relationship|property_value): *RO:000216[12]",
        ),
        InputFormat(
            name="taxon-groupings",
            role="taxon_file",
            reader="gowh.warehouse.sources.taxon_files:read_taxa",
            signature=r"^ *ontology: *go/imports/go-taxon-groupings",
        ),
        InputFormat(
            name="taxon-lineages",
            role="taxon_file",
            reader="gowh.warehouse.sources.taxon_files:read_taxa",
            signature=rf"{FIRST_STANZA}NCBITaxon:",
        ),
        InputFormat(
            name="obo",
            role="release",
            reader="gowh.warehouse.sources.obo:parse_ontology",
            signature=r"^ *(format-version:|\[Term\])",
            extensions=("obo",),
            min_line_length=14,
        ),
        InputFormat(
            name="medline",
            role="papers",
            reader="gowh.warehouse.sources.papers.tagged:read_medline",
            signature=r"^PMID *- *\d",
            extensions=("nbib",),
            min_line_length=8,
        ),
        InputFormat(
            name="ris",
            role="papers",
            reader="gowh.warehouse.sources.papers.tagged:read_ris",
            signature=r"^TY +-",
            extensions=("ris",),
            min_line_length=8,
        ),
        InputFormat(
            name="wos-text",
            role="papers",
            reader="gowh.warehouse.sources.papers.web_of_science:read_plain_text",
            signature=r"^(FN\s.*\s+VR\s+\d|PT[^\S\n]+[A-Z][^\S\n]*\n+[A-Z]\w\s)",
            extensions=("ciw",),
            min_line_length=5,
        ),
        InputFormat(
            name="wos-tab",
            role="papers",
            reader="gowh.warehouse.sources.papers.web_of_science:read_tab_delimited",
            # A header of two-character tags.
            signature=r'^(?=(?:[ "]*+\w\w[ "]*+[\t,;|]){3})(?=.*\bTI\b).*\b(PT|UT)\b',
            min_line_length=8,
        ),
        InputFormat(
            name="bibtex",
            role="papers",
            reader="gowh.warehouse.sources.papers.bibtex:read_bibtex",
            # After a quote outside a comment, the entry may be in a cell of a CSV file.
            signature=r'\A(?>%.*\n|[^"\n]*\n)*?[^\S\n]*@[a-z]+[^\S\n]*[{(]',
            extensions=("bib",),
            min_line_length=5,
        ),
        InputFormat(
            name="gene2go",
            role="snapshot",
            reader="gowh.warehouse.sources.annotations.tabular:read_gene2go",
            signature=rf"^{SEPARATOR}tax_id{SEPARATOR}GeneID{SEPARATOR}GO_ID",
            min_line_length=30,
            has_taxon_column=True,
            min_column_count=8,
        ),
        InputFormat(
            name="gene_info",
            role="id_map",
            step="id_maps/from_gene_info",
            signature=rf"^{SEPARATOR}tax_id{SEPARATOR}GeneID{SEPARATOR}Symbol{SEPARATOR}LocusTag",
            min_line_length=30,
            has_taxon_column=True,
        ),
        InputFormat(
            name="idmapping",
            role="id_map",
            step="id_maps/from_idmapping",
            signature=(
                r"^[A-Z]\d[\w-]*[\t,;](UniProtKB-ID|GeneID|Ensembl|Gene_Name)[\t,;][^\t\n,;]+$"
            ),
            min_line_length=14,
        ),
        InputFormat(
            name="idmapping_selected",
            role="id_map",
            step="id_maps/from_idmapping_selected",
            signature=rf"^[A-Z]\d\w*\t[A-Z\d]+_\w+(\t{CELL}){{19,20}}$",
            min_line_length=30,
            has_taxon_column=True,
        ),
        InputFormat(
            name="secondary_accessions",
            role="id_map",
            step="id_maps/from_secondary_accessions",
            signature=(
                rf"^{SEPARATOR}secondary[ _]?(ac\w*|id)?"
                rf"{SEPARATOR}primary[ _]?(ac\w*|id)?{SEPARATOR}$"
            ),
            min_line_length=8,
            delimiter="\t",
            if_unlinked="ignore",  # Secondary accessions also apply to past snapshots.
        ),
        InputFormat(
            name="eco",
            role="companion",
            step="annotations/add_eco",
            signature=r"^ECO:\d+\t[A-Z]{2,3}\b",
            min_line_length=14,
        ),
        InputFormat(
            name="table",
            role="snapshot",
            reader="gowh.warehouse.sources.annotations.tabular:read_annotation_table",
            extensions=("csv", "tsv", "emapper.annotations"),
            min_line_length=8,
        ),
        InputFormat(
            name="csv",
            role="papers",
            reader="gowh.warehouse.sources.papers.tabular:read_csv",
            extensions=("csv", "tsv"),
            min_line_length=5,
        ),
        InputFormat(
            name="isoform_map",
            role="id_map",
            reader="gowh.warehouse.sources.isoform_map:read_isoform_map",
            extensions=("gene_trans_map",),
            min_line_length=5,
        ),
        InputFormat(
            name="id_table",
            role="id_map",
            reader="gowh.warehouse.sources.id_table:read_id_table",
            extensions=("csv", "tsv"),
            min_line_length=8,
            if_unlinked="reject",  # Any table with two columns of ids is detected as this format.
        ),
    )
}


def has_input_extension(file_name: str) -> bool:
    """Return whether `file_name` is that of an input file, plain or compressed.

    Hidden files and lock files, whose names start with `.` or `~`, are excluded.
    """
    patterns = []
    for input_format in INPUT_FORMATS.values():
        patterns += [rf".+\.{re.escape(extension)}" for extension in input_format.extensions]
        if input_format.file_name_pattern:
            patterns.append(input_format.file_name_pattern)
    pattern = rf"(?![.~])({'|'.join(patterns)})(\.(gz|bz2|xz))?"
    return re.fullmatch(pattern, file_name, re.IGNORECASE) is not None
