"""The layouts that annotation tools and databases write, as declarations.

A column key is a header name reduced to its lower-case letters and digits.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date

from gowh.warehouse.sources.annotations.gene_sets import GENE_SET_ROW, are_gene_sets
from gowh.warehouse.sources.formats import CELL
from gowh.warehouse.sources.table import map_columns_to_fields


@dataclass(frozen=True)
class RowSignature:
    """Detects a layout without a header. The patterns apply to rows with tabs between cells."""

    pattern: str  # Matches the start of most rows.
    column_keys: str  # Separated by spaces. `-` is a column without a field.
    min_column_count: int = 1
    required_pattern: str = ""  # Must occur in the sample.
    forbidden_pattern: str = r"(?!)"  # Must not occur in the sample.
    # A further test, of the cells of the rows that match `pattern`.
    predicate: Callable[[list[list[str]]], bool] | None = None


@dataclass(frozen=True, kw_only=True)
class KnownLayout:
    """How to detect one layout, and how it differs from a generic table."""

    name: str
    # Each is a list of patterns, separated by spaces, that all match a column key of the header.
    header_signatures: tuple[str, ...] = ()
    row_signatures: tuple[RowSignature, ...] = ()
    # If True, the row signatures apply only to a table without a recognised header.
    is_fallback: bool = False
    delimiters: str = "\t,;"
    # Column key -> field. It takes precedence over the generic names.
    columns: Mapping[str, str] = frozendict()
    # A tool's genes are FASTA ids, its symbols come from homologues, and its evidence is IEA.
    is_tool: bool = False
    has_bare_ids: bool = False  # The field `term` may lack `GO:`.
    is_gene_set: bool = False  # A row is a term, and its cells from the third on are genes.
    # Column key that marks a version of the tool -> approximate date of that version's GO ids.
    release_dates: Mapping[str, date] = frozendict()


def _skip_cells(count: int) -> str:
    return rf"(?:{CELL}\t){{{count}}}"


NUMBER = r"\d[\d.,eE+-]*"
EGGNOG_HIT = rf"{CELL}\t\d+\.{CELL}(\t{NUMBER}){{2}}\t"
EGGNOG_HIT_KEYS = "query - - -"
EGGNOG_PATHWAY_KEYS = "preferredname gos ec keggko - - - - - - - -"
EGGNOG_TERMS = rf"(GO:{CELL}|-)?\t"

GENERIC_LAYOUT = KnownLayout(name="table")
KNOWN_LAYOUTS = (
    KnownLayout(
        name="Trinotate",
        header_signatures=(
            "geneid|transcriptid sprottopblast[xp]hit|geneontology(blast[xp]?|pfam)",
        ),
        columns=map_columns_to_fields(
            {
                "transcript": "transcriptid",
                "protein": "protid",
                "description": "sprottopblastphit",
                "gene_name": "sprottopblastxhit",
                "kegg": "kegg",
                "unread": "transcript",
            }
        ),
        is_tool=True,
    ),
    KnownLayout(
        name="eggNOG-mapper",
        header_signatures=("query(name)? seed(eggnog)?ortholog|eggnogogs|preferredname|gos",),
        row_signatures=(
            RowSignature(  # 3.0
                rf"{EGGNOG_HIT}{_skip_cells(2)}\d+(;\d+)+\t",
                f"{EGGNOG_HIT_KEYS} eggnogogs taxceiling - cogcategory {EGGNOG_PATHWAY_KEYS} pfams",
                min_column_count=10,
            ),
            RowSignature(  # 2.0.2 to 2.0.8
                rf"{EGGNOG_HIT}({CELL}@{CELL}\t){{2}}",
                f"{EGGNOG_HIT_KEYS} eggnogogs narrogname - - - - bestogdesc "
                f"{EGGNOG_PATHWAY_KEYS} pfams",
                min_column_count=13,
            ),
            RowSignature(  # 2.1
                rf"{EGGNOG_HIT}{CELL}@{_skip_cells(5)}{EGGNOG_TERMS}",
                f"{EGGNOG_HIT_KEYS} eggnogogs maxannotlvl - description "
                f"{EGGNOG_PATHWAY_KEYS} pfams",
                min_column_count=10,
            ),
            RowSignature(  # 2.0
                rf"{EGGNOG_HIT}{_skip_cells(2)}{EGGNOG_TERMS}{_skip_cells(11)}{CELL}@",
                f"{EGGNOG_HIT_KEYS} besttaxlevel {EGGNOG_PATHWAY_KEYS} - eggnogogs - - description",
                min_column_count=7,
            ),
            RowSignature(  # 1.0
                rf"{EGGNOG_HIT}{CELL}\t{EGGNOG_TERMS}{_skip_cells(3)}{CELL}@",
                f"{EGGNOG_HIT_KEYS} predictedgenename gos keggko - - eggnogogs - - description",
                min_column_count=6,
            ),
            RowSignature(EGGNOG_HIT, EGGNOG_HIT_KEYS, required_pattern=r"\tGO:\d"),
        ),
        columns=map_columns_to_fields(
            {
                "gene": "query queryname",
                "symbol": "predictedgenename",
                "description": "description bestogdesc eggnogannot eggnogfreetextdesc "
                "eggnoghmmmodelannotation",
                "orthogroups": "ogs matchingogs",
                "cog": "cogcategory",
                # Only version 3.0 has these, and it appends coordinates to Pfam's names.
                "version_3_column": "taxceiling annotationconfidence",
                "unread": "score",
            }
        ),
        is_tool=True,
        release_dates={
            "predictedgenename": date(2016, 1, 1),  # eggNOG 4.5
            **dict.fromkeys(("besttaxlevel", "narrogname", "maxannotlvl"), date(2019, 1, 1)),
        },
    ),
    KnownLayout(
        name="InterProScan",
        header_signatures=("proteinaccession|proteinid|protein signatureaccession",),
        row_signatures=(
            RowSignature(
                rf"{CELL}\t\S+\t{NUMBER}\t[A-Za-z]{_skip_cells(3)}({NUMBER}\t){{2}}"
                rf"{CELL}\t[T?]\w*\t\d",
                "proteinaccession - - - signatureaccession - - - - - date interproaccession "
                "interprodescription goannotations -",
                min_column_count=11,
            ),
        ),
        columns=map_columns_to_fields(
            {
                "gene": "proteinaccession",
                "signature": "signatureaccession",
                "interpro": "interproannotationsaccession",
                "description": "interprodescription interproannotationsdescription",
                "date": "date",
                "unread": "score",
            }
        ),
        is_tool=True,
    ),
    KnownLayout(
        name="PANNZER2",
        header_signatures=("qpid goid", "qpid type id"),
        columns=map_columns_to_fields(
            {
                "gene": "qpid",
                "term": "goid id",
                "row_type": "type",
                "typed_value": "desc",
                "unread": "score",
            }
        ),
        is_tool=True,
        has_bare_ids=True,
    ),
    KnownLayout(
        name="Blast2GO",
        header_signatures=("seq(uence)?name (annotation|interpro)?go(ids?|s|accession|idslist)",),
        row_signatures=(
            RowSignature(
                rf"\S+\t(GO:[\w:,; ]*|EC:{CELL})(\t{CELL})?$",
                "seqname goid description",
                # An EC row, a description of several words, or one on a gene's first row only.
                required_pattern=r"^\S+\t(?:EC:\d|.+\t(?:---NA---|.*[a-z].* |.* .*[a-z]))"
                r"|^(\S+)\t.+\t.*[a-z].*\n\1\t[^\t\n]+$",
                # A third column that varies within a gene describes the term.
                forbidden_pattern=r"^(\S+)\t.+\t(.+)\n\1\t.+\t(?!\2$).|\tNOT\b|\t.*\tGO:\d",
            ),
        ),
        is_fallback=True,
        columns=map_columns_to_fields(
            {
                "gene": "seqname sequencename",
                "description": "description seqdescription sequencedescription hitdesc",
                "interpro": "interproscan",
                "unread": "mappinggoid",  # Candidates, which the annotation step then filters.
            }
        ),
        is_tool=True,
    ),
    KnownLayout(
        name="TAIR",
        row_signatures=(
            RowSignature(
                rf"{CELL}\t\w+:\d+\t{_skip_cells(3)}GO:{CELL}\t{CELL}\t[PFC]\t",
                "locus - synonyms relationship - goid - - - evidence - with reference annotator "
                "date",
                min_column_count=10,
            ),
        ),
        columns={"relationship": "relation_phrase", "annotator": "assigned_by", "date": "date"},
    ),
    KnownLayout(
        name="UniProt",
        header_signatures=(
            r"entry|accession geneontology\w*|go[pfc]",
            "entry|accession genenames|geneprimary go|goids?",
        ),
        columns=map_columns_to_fields(
            {
                "gene": "entry accession",
                "symbol": "genenamesprimary geneprimary",
                "symbols": "genenames",
                "synonym_words": "genenamessynonym genesynonym",
                "locus_tags": "genenamesorderedlocus geneoln",
            }
        ),
    ),
    KnownLayout(
        name="BioMart",
        header_signatures=(
            r"gotermaccession\w*",
            r"(gene|transcript|protein)stableid\w*|ensembl(gene|transcript|peptide)id\w* goid",
        ),
    ),
    KnownLayout(name="CAFA", header_signatures=("entryid term",), columns={"entryid": "gene"}),
    KnownLayout(
        name="BiNGO",
        row_signatures=(
            RowSignature(
                r"[^\s,;]+\t(GO:)?\d+$",
                "gene goid",
                required_pattern=r"curator\tGO|\t(GO:)?\d{7}$",
            ),
        ),
        is_fallback=True,
        delimiters="=",
        columns={"goid": "term"},
        has_bare_ids=True,
    ),
    KnownLayout(
        name="GMT",
        row_signatures=(RowSignature(GENE_SET_ROW, "- -", predicate=are_gene_sets),),
        is_fallback=True,
        is_gene_set=True,
    ),
)
