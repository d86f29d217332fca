"""Assigns fields to the columns of a table of annotations, by header name and by content."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources import table
from gowh.warehouse.sources.annotations.known_layouts import KNOWN_LAYOUTS, KnownLayout
from gowh.warehouse.sources.gene_columns import GENE_HEADERS_BY_FIELD, find_gene_column

COLUMNS = table.map_columns_to_fields(
    {
        "symbol": f"{GENE_HEADERS_BY_FIELD['symbol']} preferredname associatedgenename",
        "gene_name": GENE_HEADERS_BY_FIELD["gene_name"],
        "description": "genedescription proteindescription proteinname proteinnames product",
        "ambiguous_description": "description",
        "synonyms": "synonym synonyms genesynonym genesynonyms externalsynonym alias aliases",
        "database": "db geneproductdb",
        "qualifier": "qualifier qualifiers relation",
        "negated": "not negated isnegated negation",
        "evidence": "evidence evidencecode goevidencecode gotermevidencecode golinkagetype",
        "reference": "reference references dbreference pubmed pmid",
        "with_from": "with withfrom",
        "taxon": "taxon taxid taxonid ncbitaxon organismid",
        "interpro": "interpro interproid interproids interproaccession xrefinterpro "
        "crossreferenceinterpro",
        "pfam": "pfam pfams pfamid pfamdomainid xrefpfam crossreferencepfam",
        "panther": "panther pantherid hmmpanther xrefpanther crossreferencepanther",
        "ec": "ec ecnumber enzymecode enzymecodes",
        "kegg": "ko keggko keggkos",
        "orthogroups": "eggnog eggnogogs xrefeggnog crossreferenceeggnog",
        "similarity": "evalue",
        "result": "score pvalue padj padjust qvalue fdr probability",
    }
)
FAMILY_FIELDS = ("interpro", "pfam", "panther", "signature", "ec", "kegg", "orthogroups")
FIELDS = frozenset(COLUMNS.values()).union(*(known.columns.values() for known in KNOWN_LAYOUTS))

# The patterns that end in `_KEY` apply to column keys.
GENE_KEY = re.compile(
    r"\w*(gene|transcript|protein|peptide|locus|entry|query|seq|uniprot)\w*(id|accession)(version)?"
    r"|(query|sequence|entry|locus|transcript|peptide)name|\w+symbol"
)
TERM_LIST_KEY = re.compile(
    r"(annotation|interpro|eggnm)?go(s|ids?|terms|(term)?accession|annotations?)?|geneontologyids?"
)
LABELLED_TERM_KEY = re.compile(r"geneontology\w*|go[pfc]")
STATISTIC_KEY = re.compile(
    r"(adj\w*|corrected|raw)?[pq](val\w*|adj\w*)?|\w*(pvalue|fdr|enrich|oddsratio)\w*|nes|overlap"
    r"|(combined|prediction)score|confidence|prob"
)

GO_ID = r"GO[:_]\d+"
GO_ID_PATTERN = re.compile(GO_ID, re.IGNORECASE)
TERM_LIST_PATTERN = re.compile(rf"([\s,;|]*([PFC]:)?{GO_ID}(\(\w+\))?)+[\s,;|]*", re.IGNORECASE)
# A valid or malformed GO id within other text, as group 1. DuckDB uses the pattern too.
TERM_CANDIDATE = r"(?i)(?:\b|_)(GO:\w*|G[O0][:_ ]?\d{5,}\w*)"
# Placeholders of Blast2GO and Trinotate, beyond table.NULL_STRINGS.
PLACEHOLDERS = ("no IPS match", ".")
MIN_LABELLED_FRACTION = 0.2

type Rows = Sequence[Sequence[str]]


class TermColumns(NamedTuple):
    """1-based indices of the columns that contain only GO ids, and GO ids among other text."""

    lists: list[int]
    labelled: list[int]


def is_missing(cell: str) -> bool:
    return cell in table.NULL_STRINGS or cell in PLACEHOLDERS


def get_values(rows: Rows, position: int) -> list[str]:
    """Return the cells of the 1-based column `position` that are not missing."""
    return [cell for row in rows for cell in row[position - 1 : position] if not is_missing(cell)]


def find_gene_position(names: Sequence[str]) -> int | None:
    """Return the 1-based gene column. A rare name counts only beside a column named for GO."""
    if (index := find_gene_column(list(names))) is not None:
        return index + 1
    keys = list(map(table.get_column_key, names))
    if not any(TERM_LIST_KEY.match(key) or LABELLED_TERM_KEY.match(key) for key in keys):
        return None
    return next((index + 1 for index, key in enumerate(keys) if GENE_KEY.fullmatch(key)), None)


def assign_fields(known: KnownLayout, names: Sequence[str], rows: Rows) -> dict[str, int]:
    """Return the 1-based column of each field. The field `gene` is absent if it has no column."""
    columns = {**COLUMNS, **known.columns}
    fields = {
        field: position
        for position, name in reversed(list(enumerate(names, start=1)))
        if (field := table.get_column_field(name, columns))
    }
    fields.pop("unread", None)
    if "gene" not in fields and (position := find_gene_position(names)):
        fields["gene"] = position
    if "gene" not in fields:
        return fields
    if fields.get("transcript") == fields["gene"]:
        del fields["transcript"]
    position = fields.pop("ambiguous_description", None)
    if position and _is_constant_per_gene(rows, fields["gene"], position):
        fields.setdefault("description", position)
    if "gene_name" in fields and "symbol" not in fields and not known.is_tool:
        values = get_values(rows, fields["gene_name"])
        if sum(" " in value for value in values) * 10 <= len(values):
            fields["symbol"] = fields.pop("gene_name")
    return fields


def _is_constant_per_gene(rows: Rows, gene_position: int, position: int) -> bool:
    pairs = {
        (row[gene_position - 1], row[position - 1])
        for row in rows
        if len(row) >= max(gene_position, position) and not is_missing(row[position - 1])
    }
    return len(pairs) == len(dict(pairs))


def find_term_columns(
    known: KnownLayout, names: Sequence[str], rows: Rows, fields: dict[str, int]
) -> TermColumns:
    """Return the columns whose cells have GO ids, and the empty ones that are named for them."""
    if "term" in fields:
        return TermColumns([fields["term"]], [])
    lists, labelled, named_positions = list[int](), list[int](), set[int]()
    for position, name in enumerate(names, start=1):
        key = table.get_column_key(name)
        if position in fields.values() or known.columns.get(key) == "unread":
            continue
        # Blast2GO's `#GO` is a count.
        is_named_list = bool(TERM_LIST_KEY.fullmatch(key)) and not name.startswith("#")
        if is_named := is_named_list or bool(LABELLED_TERM_KEY.fullmatch(key)):
            named_positions.add(position)
        values = get_values(rows, position)
        term_cells = [value for value in values if re.search(TERM_CANDIDATE, value)]
        if sum(map(_has_label, term_cells)) > MIN_LABELLED_FRACTION * len(term_cells):
            if is_named or len(term_cells) * 2 > len(values):
                labelled.append(position)
        elif any(map(TERM_LIST_PATTERN.fullmatch, term_cells)) or (is_named and term_cells):
            lists.append(position)
        elif is_named and not values:
            (lists if is_named_list else labelled).append(position)
    # Beside a list, other text with GO ids repeats it or is a definition that cites other terms.
    if known.is_tool or not any(get_values(rows, position) for position in lists):
        if lists:
            labelled = [position for position in labelled if position in named_positions]
        return TermColumns(lists, labelled)
    return TermColumns(lists, [])


def _has_label(cell: str) -> bool:
    remainder = re.sub(rf"{TERM_CANDIDATE}(\(\w+\))?|no GO terms", "", cell)
    return re.search(r"[A-Za-z]{3}", remainder) is not None


def reject_results(names: Sequence[str], fields: dict[str, int], has_labels: bool) -> None:
    """Raise if a column marks the table as enrichment results or scored predictions."""
    # A sequence search scores its hits.
    positions = [fields["result"]] if "result" in fields and "similarity" not in fields else []
    # Enrichment tools label their terms and use many more names for their statistics.
    if has_labels or find_gene_column(list(names)) is None:
        keys = enumerate(map(table.get_column_key, names), start=1)
        positions += [position for position, key in keys if STATISTIC_KEY.fullmatch(key)]
    if positions:
        raise InvalidDataError(
            f"its column '{names[positions[0] - 1]}' marks it as results, not annotations; "
            "keep it with --table NAME, evaluate it with `gowh score`, or keep only gene and term"
        )
