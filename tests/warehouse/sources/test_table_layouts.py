"""The tables that annotation tools and databases write give their pairs, genes and families."""

import csv
import io
from datetime import date

import pytest

import gowh
from gowh.warehouse.sources.annotations.reader import parse_annotations
from gowh.warehouse.sources.format_detection import detect_format
from gowh.warehouse.sources.text import unpack_file
from gowh.warehouse.store.database import open_write_transaction
from gowh.warehouse.store.steps import fetch_column
from tests.support.input_builders import C, D, F, build_obo

PAIRS = {("local:g1", C), ("local:g1", F), ("local:g2", D)}
# Each layout has these genes; g0 has no term.
TERMS_BY_GENE = {"g0": [], "g1": [C, F], "g2": [D]}


def build_table(header, template, separator=",", term="{}", missing="-"):
    """Return a row for each of TERMS_BY_GENE. In `header` and `template`, `¦` is a tab."""
    rows = [
        template.format(gene=gene, terms=separator.join(map(term.format, terms)) or missing)
        for gene, terms in TERMS_BY_GENE.items()
    ]
    return "\n".join([*filter(None, [header]), *rows, ""]).replace("¦", "\t")


def convert_to_csv(text):
    output = io.StringIO()
    csv.writer(output).writerows(line.split("\t") for line in text.splitlines())
    return output.getvalue()


HIT = "{gene}¦7070.TC1¦1e-50¦200.5"
PATHWAYS = "abc¦{terms}¦2.7.11.1¦ko:K00001" + "¦-" * 8
PATHWAY_NAMES = (
    "Preferred_name¦GOs¦EC¦KEGG_ko¦KEGG_Pathway¦KEGG_Module¦KEGG_Reaction¦KEGG_rclass¦BRITE¦"
    "KEGG_TC¦CAZy¦BiGG_Reaction"
)
OLD_HIT_NAMES = "#query_name¦seed_eggNOG_ortholog¦seed_ortholog_evalue¦seed_ortholog_score"
HIT_NAMES = "## emapper, with options\n##\n#query¦seed_ortholog¦evalue¦score¦eggNOG_OGs"
EGGNOG_VERSIONS = {
    "1.0": (
        f"{OLD_HIT_NAMES}¦predicted_gene_name¦GO_terms¦KEGG_KOs¦BiGG_reactions¦"
        "Annotation_tax_scope¦OGs¦bestOG|evalue|score¦COG cat¦eggNOG annot",
        f"{HIT}¦abc¦{{terms}}¦K00001¦¦meNOG[21]¦COG0515@NOG¦NA|NA|NA¦T¦a kinase",
    ),
    "2.0": (
        f"{OLD_HIT_NAMES}¦best_tax_level¦{PATHWAY_NAMES}",
        f"{HIT}¦Insecta¦{PATHWAYS}¦Metazoa¦COG0515@1¦NA|NA|NA¦T¦a kinase",
    ),
    "2.0.8": (
        f"{OLD_HIT_NAMES}¦eggNOG OGs¦narr_og_name¦narr_og_cat¦narr_og_desc¦best_og_name¦"
        f"best_og_cat¦best_og_desc¦{PATHWAY_NAMES}¦PFAMs",
        f"{HIT}¦COG0515@1|root¦COG0515@1|root¦T¦other¦COG0515@1|root¦T¦a kinase¦{PATHWAYS}¦Pkinase",
    ),
    "2.1": (
        f"{HIT_NAMES}¦max_annot_lvl¦COG_category¦Description¦{PATHWAY_NAMES}¦PFAMs",
        f"{HIT}¦COG0515@1|root¦33208|Metazoa¦T¦a kinase¦{PATHWAYS}¦Pkinase,CBM_5_12",
    ),
    "3.0": (
        f"{HIT_NAMES}¦tax_ceiling¦farthest_donor_lineage¦COG_category¦{PATHWAY_NAMES}¦PFAMs¦"
        "annotation_confidence",
        f"{HIT}¦Pkinase@2759|A-1¦Eukaryota¦1;131567¦COG0515¦{PATHWAYS}¦Pkinase_4_270¦hh-h",
    ),
}
MATCH = "{gene}¦0a1b¦310¦Pfam¦PF00069¦kinase¦12¦270¦1.0E-50¦T¦02-03-2019"
ENTRY = f"{MATCH}¦IPR000719¦Kinase domain"
BARE_PAIRS = [(gene[6:], term_id[3:]) for gene, term_id in sorted(PAIRS)]


def format_bare_pairs(header, template):
    rows = [header, *(template.format(*pair) for pair in BARE_PAIRS)]
    return "".join(f"{row}\n" for row in rows if row).replace("¦", "\t")


LAYOUTS = {
    **{
        f"eggNOG-mapper:{version}{suffix}": build_table(header if not suffix else "", template)
        for version, (header, template) in EGGNOG_VERSIONS.items()
        for suffix in ("", " without header")
    },
    "eggNOG-mapper:reordered": build_table("GOs¦score¦#query", "{terms}¦80¦{gene}"),
    "InterProScan:5": build_table("", f"{ENTRY}¦{{terms}}", "|", missing=""),
    "InterProScan:pandas": build_table("", f"{ENTRY}¦{{terms}}".replace("0¦", "0.0¦", 2), "|"),
    "InterProScan:6": build_table("", f"{ENTRY}¦{{terms}}¦MetaCyc:PWY-1", "|", "{}(InterPro)"),
    "Trinotate:report": build_table(
        "#gene_id¦transcript_id¦sprot_Top_BLASTX_hit¦prot_id¦Pfam¦eggnog¦Kegg¦"
        "gene_ontology_BLASTX¦gene_ontology_Pfam",
        "{gene}¦{gene}_i1¦A_B^A_B^RecName: Full=A kinase {{ECO:1}};^Eukaryota¦{gene}_i1|m.1¦"
        "PF00069.25^Pkinase^Kinase¦COG0515^kinase¦KEGG:spo:X`KO:K00001¦{terms}¦.",
        "`",
        "{}^biological_process^growth, of cells",
        ".",
    ),
    "Blast2GO:annot": f"g1\t{C}\ta kinase\ng1\t{F}\ng1\tEC:2.7.11.1\ng2\t{D}\ta pump\n",
    "Blast2GO:table": build_table(
        "Tags¦SeqName¦Description¦e-Value¦#GO¦GO IDs¦GO Names¦Enzyme Codes¦InterPro IDs¦"
        "InterPro GO IDs",
        "[BLASTED]¦{gene}¦a kinase¦0.0¦2¦{terms}¦P:growth¦EC:2.7.11.1¦IPR000719 (PFAM); "
        "PF00069 (PFAM)¦no IPS match",
        "; ",
        "P:{}",
        "",
    ),
    "PANNZER2:GO.out": format_bare_pairs("qpid¦goid¦desc¦ARGOT_PPV", "{}¦{}¦growth¦0.7"),
    "PANNZER2:anno.out": format_bare_pairs(
        "qpid¦type¦score¦PPV¦id¦desc\ng1¦DE¦1.2¦0.6¦0.4¦a kinase\ng1¦GN¦1¦0.6¦1¦abc\n"
        f"g1¦EC_ARGOT¦7¦0.7¦2.7.11.1¦{D}",
        "{}¦BP_ARGOT¦7¦0.7¦{}¦growth",
    ),
    "TAIR:slim": format_bare_pairs(
        "!Project_name: TAIR",
        f"{{}}¦locus:1¦ABC1¦involved in¦growth¦GO:{{}}¦1¦P¦slim¦IC¦test¦{D}¦PMID:1¦TIGR¦2019-03-04",
    ),
    "BiNGO:custom": format_bare_pairs("(species=X)(type=Full)(curator=GO)", "{} = {}"),
    "GMT:Enrichr": f"growth ({C})\t\tg1\nbinding ({F})\t\tg1\t\npump ({D})\t\tg2\n",
    "GMT:id first": f"{C}\tcell growth\tg1\n{F}\tbinding\tg1\n{D}\tna\tg2\n",
    "GMT:id second": f"GOBP_GROWTH\t{C}\tg1\nGOMF_BINDING\t{F}\tg1\nGOBP_PUMP\t{D}\tg2\n",
    "CAFA:train_terms": format_bare_pairs("EntryID¦term¦aspect", "{}¦GO:{}¦BPO"),
    "UniProt:labels": build_table(
        "Entry¦Gene Names¦Protein names¦GeneID¦Gene Ontology (GO)",
        "{gene}¦abc def¦a kinase¦7157;¦{terms}",
        "; ",
        "CCR4-NOT complex, large [{}]",
        "",
    ),
    "BioMart:web": format_bare_pairs(
        "Transcript stable ID¦GO term definition¦GO term accession", f"{{}}¦Unlike {D}.¦GO:{{}}"
    ),
    "table:labels": build_table("gene¦function", "{gene}¦{terms}", "; ", "{} (cell growth)"),
    "table:prose without header": format_bare_pairs("", "{}¦GO:{}¦cell growth¦Process"),
}


@pytest.fixture(scope="module")
def parser_warehouse(create_warehouse):
    warehouse = create_warehouse()
    warehouse.load(build_obo())
    with open_write_transaction(warehouse.db) as warehouse.con:
        yield warehouse


@pytest.fixture
def parser_connection(parser_warehouse):
    return parser_warehouse.con


@pytest.fixture
def parse_table(parser_warehouse):
    """Return a function that parses a text or a path, and returns its metadata."""

    def parse_source(source):
        path = parser_warehouse.write_file(source, "in") if isinstance(source, str) else source
        input_file = unpack_file(path, parser_warehouse.directory / "out")
        return parse_annotations(parser_warehouse.con, input_file, [], 7070)

    return parse_source


def fetch_pairs(parser_connection):
    query = "SELECT gene_id, written_term_id FROM parsed_row WHERE problem IS NULL"
    return set(parser_connection.sql(query).fetchall())


def fetch_gene(parser_connection, gene_id):
    return parser_connection.execute(
        "SELECT max(symbol), max(gene_name), max(gene_synonyms), "
        "list_sort(list_distinct(flatten(list(families)))), max(parent_id) "
        "FROM parsed_gene WHERE gene_id = ?",
        [gene_id],
    ).fetchone()


EGGNOG_FAMILIES = ["EC:2.7.11.1", "KEGG:K00001", "eggNOG:COG0515"]
KINASE_FAMILIES = ["InterPro:IPR000719", "Pfam:PF00069"]
# The symbol, description, synonyms and families of g1.
EXPECTED_GENES = {
    "eggNOG-mapper:1.0": ("abc", "a kinase", None, EGGNOG_FAMILIES[1:]),
    "eggNOG-mapper:2.0": ("abc", "a kinase", None, EGGNOG_FAMILIES),
    "eggNOG-mapper:2.0.8": ("abc", "a kinase", None, [*EGGNOG_FAMILIES, "Pfam:Pkinase"]),
    "eggNOG-mapper:2.1": (
        *("abc", "a kinase", None),
        [*EGGNOG_FAMILIES, "Pfam:Pkinase", "Pfam:CBM_5_12"],
    ),
    "eggNOG-mapper:3.0": ("abc", None, None, [*EGGNOG_FAMILIES, "Pfam:Pkinase", "eggNOG:Pkinase"]),
    **dict.fromkeys(
        ["InterProScan:5", "InterProScan:6", "InterProScan:pandas"],
        (None, "Kinase domain", None, KINASE_FAMILIES),
    ),
    "Trinotate:report": (None, "A kinase", None, [*EGGNOG_FAMILIES[1:], "Pfam:PF00069"]),
    "Blast2GO:annot": (None, "a kinase", None, ["EC:2.7.11.1"]),
    "Blast2GO:table": (None, "a kinase", None, ["EC:2.7.11.1", *KINASE_FAMILIES]),
    "PANNZER2:anno.out": ("abc", "a kinase", None, ["EC:2.7.11.1"]),
    "TAIR:slim": (None, None, "ABC1", []),
    "UniProt:labels": ("abc", "a kinase", "def", []),
}
TOOLS = ("eggNOG-mapper", "InterProScan", "Trinotate", "Blast2GO", "PANNZER2")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_gives_its_pairs_genes_and_evidence(parse_table, parser_connection, layout):
    name = layout.partition(":")[0]
    assert parse_table(LAYOUTS[layout]).format == name
    assert fetch_pairs(parser_connection) == PAIRS
    *labels, families = EXPECTED_GENES.get(
        layout.removesuffix(" without header"), (None, None, None, [])
    )
    parent_id = "local:g1" if name in TOOLS else None
    assert fetch_gene(parser_connection, "local:g1") == (*labels, sorted(families), parent_id)
    gene_ids = fetch_column(parser_connection, "SELECT gene_id FROM parsed_gene")
    assert ("local:g0" in gene_ids) == ("g0" in LAYOUTS[layout])
    source = ("IEA", name) if name in TOOLS else ("IC", "TIGR") if name == "TAIR" else ("NR", None)
    rows = parser_connection.sql(
        "SELECT DISTINCT evidence, assigned_by, problem FROM parsed_row"
    ).fetchall()
    assert rows == [(*source, None)]


@pytest.mark.parametrize(
    "layout",
    [
        "eggNOG-mapper:2.0",
        "eggNOG-mapper:2.1 without header",
        "InterProScan:6",
        "Trinotate:report",
        "GMT:Enrichr",
        "UniProt:labels",
    ],
)
def test_layout_saved_as_csv_gives_same_pairs(parse_table, parser_connection, layout):
    assert parse_table(convert_to_csv(LAYOUTS[layout])).format == layout.partition(":")[0]
    assert fetch_pairs(parser_connection) == PAIRS


@pytest.mark.parametrize(
    "layout", ["eggNOG-mapper:2.0 without header", "InterProScan:6", "UniProt:labels"]
)
def test_terms_may_begin_after_first_chunk(parse_table, parser_connection, layout):
    [row] = [line for line in LAYOUTS[layout].splitlines(keepends=True) if line.startswith("g0")]
    padded_row = row.replace("kinase", "kinase" + "x" * 2000)
    parse_table(LAYOUTS[layout].replace(row, padded_row * 150))
    assert fetch_pairs(parser_connection) == PAIRS


@pytest.mark.parametrize(
    ("template", "families"), [(MATCH, KINASE_FAMILIES[1:]), (ENTRY, KINASE_FAMILIES)]
)
def test_interproscan_without_terms_gives_genes_only(
    parse_table, parser_connection, template, families
):
    assert parse_table(build_table("", template)).format == "InterProScan"
    assert not fetch_pairs(parser_connection)
    assert fetch_gene(parser_connection, "local:g2")[3] == families


def test_interproscan_keeps_entry_date_and_fasta_ids(parse_table, parser_connection):
    text = LAYOUTS["InterProScan:6"].replace("g1", "sp|P04637|P53_HUMAN").replace("g2", "a|b,c;d")
    assert parse_table(text).newest_row_on == date(2019, 3, 2)
    assert parser_connection.sql(
        "SELECT DISTINCT gene_id, with_from FROM parsed_row ORDER BY 1"
    ).fetchall() == [
        ("local:P04637", "InterPro:IPR000719"),
        ("local:a|b,c;d", "InterPro:IPR000719"),
    ]


def test_trinotate_products_belong_to_their_gene(parse_table, parser_connection):
    parse_table(LAYOUTS["Trinotate:report"])
    query = "SELECT gene_id FROM parsed_gene WHERE parent_id = 'local:g0' ORDER BY 1"
    assert fetch_column(parser_connection, query) == ["local:g0", "local:g0_i1", "local:g0_i1|m.1"]


def test_tair_keeps_relation_negation_and_reference(parse_table, parser_connection):
    parse_table(LAYOUTS["TAIR:slim"].replace("involved in", "not involved in", 1))
    query = "SELECT qualifier, is_negated, reference, with_from FROM parsed_row ORDER BY line"
    assert parser_connection.sql(query).fetchall()[:2] == [
        ("not|involved_in", True, "PMID:1", D),
        ("involved_in", False, "PMID:1", D),
    ]


def test_uniprot_symbol_with_distinct_locus_tags_is_several_genes(parse_table, parser_connection):
    names = ["aroE PP_0074", "aroE PP_3002", "TP53 P53", "TP53", "asd PP_1989", "asd PP_1989"]
    parse_table(
        "Entry\tGene Names\tGene Ontology IDs\n"
        + "".join(f"Q{index}\t{name}\t{C}\n" for index, name in enumerate(names))
    )
    query = "SELECT parent_id FROM parsed_gene ORDER BY line"
    assert fetch_column(parser_connection, query) == [
        "local:Q0",
        "local:Q1",
        None,
        None,
        None,
        None,
    ]


def test_biomart_gene_name_is_symbol(parse_table, parser_connection):
    parse_table(
        "Gene stable ID,Gene name,Gene description,Gene Synonym,GO term accession\n"
        f"g1,TP53,tumor protein [Source:HGNC Symbol;Acc:HGNC:1],P53,{C}\n"
    )
    assert fetch_gene(parser_connection, "local:g1") == ("TP53", "tumor protein", "P53", [], None)


def test_headerless_table_keeps_leading_genes_without_terms(parse_table, parser_connection):
    parse_table("Annotations\n" + build_table("", "{gene}¦{terms}", missing="") + "Total\n")
    query = "SELECT gene_id FROM parsed_gene ORDER BY line"
    assert fetch_column(parser_connection, query) == ["local:g0", "local:g1", "local:g2"]


@pytest.mark.parametrize(
    ("layout", "malformed_id"),
    [
        ("eggNOG-mapper:2.1", "GO:12"),
        ("InterProScan:6", "GO:00000x5"),
        ("Trinotate:report", "GO:12"),
        ("UniProt:labels", "G0:0000006"),
        ("GMT:Enrichr", "GO:12"),
        ("PANNZER2:GO.out", "000006"),
    ],
)
def test_malformed_go_id_is_rejected_row(parse_table, parser_connection, layout, malformed_id):
    *_, last_row = LAYOUTS[layout].splitlines(keepends=True)
    valid_id = D if D in last_row else D[3:]
    text = LAYOUTS[layout] + last_row * 30 + last_row.replace(valid_id, malformed_id)
    parse_table(text)
    assert parser_connection.sql(
        "SELECT line, problem FROM parsed_row WHERE problem NOTNULL"
    ).fetchall() == [(text.count("\n"), f'"{malformed_id}" is not a GO id')]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"Term\tOverlap\tAdjusted P-value\tGenes\ngrowth ({C})\t2/9\t0.01\tg1;g2\n", "as results"),
        (f"Category\tTerm\tPValue\tGenes\nGOTERM_BP\t{C}~growth\t0.01\tg1, g2\n", "as results"),
        (f"EntryID\tterm\tscore\ng1\t{C}\t0.5\n", "as results"),
        (f"SeqName\tGO IDs\tscore\ng1\t{C}\t0.5\n", "as results"),
        (f"g1\t{C}\t0.5\ng2\t{D}\t1\n", '"0.5" is not a GO id'),
        (f"{C}\tcell growth\t0.001\tg1\n{D}\tion pump\t1e-5\tg2\n", "malformed"),
        (f"{C}\tcell growth\tBP\n{F}\tion binding\tMF\n", "malformed"),
        (f"{C}\tcell growth\t5\t10\n{F}\tion binding\t6\t20\n", "malformed"),
        (f"gene\tprediction\ng1\tgrowth ({C}) 0.93\n", "as results"),
        (f"{C}\tg1\tISS\n{F}\tg2\tISS\n", "malformed"),
        (f"g1\t{C}\tNOT involved in\n", "malformed"),
        (f"gene\tfunction\ng1\tNOT growth [{C}]\n", "a negation needs a column"),
        (LAYOUTS["InterProScan:6"] + "g3\t0a1b\t310", "3 columns, not 11 or more"),
        ("gene\tGO\ng1\t\n", "no annotation rows"),
    ],
)
def test_results_and_ambiguous_tables_are_rejected(parse_table, text, message):
    with pytest.raises(gowh.GowhError, match=message):
        parse_table(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Entry\tGene Names\tGeneID\tRefSeq\nP04637\tTP53\t7157\tNP_000537.3\n", "id_table"),
        ("Gene stable ID\tGene name\nENSG00000141510\tTP53\n", "id_table"),
        (f"pmid\tnotes\n12345\tmentions {C}\n", "csv"),
        (f"id\ttitle\tyear\n1\tThe term {C} revisited\t2020\n", "csv"),
    ],
)
def test_id_maps_and_papers_are_not_annotations(text, expected):
    assert detect_format(text).name == expected


@pytest.mark.parametrize(
    ("file", "gene_count", "pair_count"),
    [
        ("cases/p66_uniprot_gene_names.tsv", 2, 4),
        ("cases/p67_old_terms.map", 3, 8),
        ("cases/p68_interproscan.tsv", 2, 5),
        ("cases/p69_no_header.emapper.annotations", 2, 6),
        ("cases/p70_trinotate_report.xls", 2, 5),
        ("cases/p71_blast2go.annot", 2, 4),
        ("cases/p72_pannzer_GO.out", 2, 3),
        ("cases/p73_ATH_GO_GOSLIM.txt", 2, 3),
        ("cases/p74_train_terms.tsv", 2, 3),
        ("cases/p76_enrichr.gmt", 4, 5),
        ("cases/p80_bingo.txt", 2, 3),
        ("data/tool_outputs/eggnog_2.0_no_header.emapper.annotations.gz", 295, 13_036),
        ("data/tool_outputs/eggnog_3.0.emapper.annotations.gz", 18, 1338),
        ("data/tool_outputs/interproscan6.tsv.gz", 9, 28),
        ("data/tool_outputs/topgo_geneid2go.map.gz", 100, 892),
        ("data/tool_outputs/uniprot_pseudomonas_putida.tsv.gz", 3980, 13_171),
        ("data/tool_outputs/trinotate_report.xls.gz", 179, 1504),
        ("data/tool_outputs/enrichr_GO_BP.gmt.gz", 14_937, 197_596),
    ],
)
def test_real_file_gives_its_counts(
    parse_table, parser_connection, real_data_directory, file, gene_count, pair_count
):
    parse_table(real_data_directory.parent / file)
    pairs = fetch_pairs(parser_connection)
    assert (len({gene_id for gene_id, _ in pairs}), len(pairs)) == (gene_count, pair_count)
    assert fetch_column(parser_connection, "SELECT count(problem) FROM parsed_row") == [0]
