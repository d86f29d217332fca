"""GPAD, gene2go and plain tables load to the same rows as the equivalent GAF."""

import gzip
import os
from datetime import date, datetime

import pytest

import gowh
from gowh.warehouse.sources import text
from tests.support.input_builders import (
    A,
    B,
    C,
    D,
    E,
    F,
    R,
    build_gaf,
    build_obo,
    build_padding_rows,
    build_row,
)

ROWS = [
    build_row("P1", C, "IDA", "involved_in"),
    build_row("P1", F, "IEA", "enables", aspect="F"),
    build_row("P2", D, "IMP", "involved_in", form="UniProtKB:P2-3", taxon="taxon:9606|taxon:1280"),
    build_row(
        "P3", B, "IGI", "NOT|involved_in", with_from="UniProtKB:P1", extension="part_of(CL:1)"
    ),
    build_row("P4", R, "ND", "involved_in"),
]
ECO = {"IDA": 314, "IEA": 501, "IMP": 315, "IGI": 316, "ND": 307}
RELATIONS = {"involved_in": "RO:0002331", "enables": "RO:0002327"}
COLUMNS = "* EXCLUDE (line, written_aspect)"


def build_gpad(rows, version):
    lines = []
    for cell in (row.split("\t") for row in rows):
        product = cell[16] or f"{cell[0]}:{cell[1]}"
        negation, _, relation = cell[3].rpartition("|")
        other_taxon, annotated_on = cell[12].partition("|")[2], cell[13]
        leading_cells = [*product.split(":", 1), cell[3]]
        if version == "2.0":
            leading_cells, annotated_on = (
                [product, negation, RELATIONS[relation]],
                f"{annotated_on[:4]}-{annotated_on[4:6]}-{annotated_on[6:]}",
            )
        evidence = f"ECO:{ECO[cell[6]]:07}"
        lines.append(
            [
                *leading_cells,
                *cell[4:6],
                evidence,
                cell[7],
                other_taxon,
                annotated_on,
                *cell[14:16],
                "",
            ]
        )
    header = f"!gpa{'d' * (version == '2.0')}-version: {version}\n!date-generated: 2020-01-15\n"
    return header + "".join("\t".join(line) + "\n" for line in lines)


def build_gpi(rows, version):
    lines = {}
    for cell in (row.split("\t") for row in rows):
        for product, parent in {
            cell[1]: "",
            cell[16][10:] or cell[1]: cell[16] and cell[1],
        }.items():
            parent = parent and f"UniProtKB:{parent}"
            attributes = [cell[2], *cell[9:12], cell[12].partition("|")[0]]
            lines[product] = {
                "1.1": [product, *attributes, parent],
                "1.2": ["UniProtKB", product, *attributes, parent],
                "2.0": [f"UniProtKB:{product}", *attributes, "", parent],
            }[version]
    header = f"!gpi-version: {version}\n!namespace: UniProtKB\n"
    return header + "".join("\t".join(line) + "\n" for line in lines.values())


@pytest.fixture(scope="module")
def gaf_warehouse(create_warehouse):
    warehouse = create_warehouse()
    warehouse.load(build_obo(), build_gaf(*ROWS))
    return warehouse


@pytest.mark.parametrize("version", ["1.1", "1.2", "2.0"])
def test_gpad_with_gpi_equals_gaf(warehouse, gaf_warehouse, version):
    files = build_gpi(ROWS, version), build_gpad(ROWS, version)
    warehouse.load(*files, build_obo())
    for query in ("* FROM gene_term", f"{COLUMNS} FROM annotation", "* FROM ruled_out_term"):
        expected = gaf_warehouse.fetch_rows(f"SELECT {query} ORDER BY ALL")
        assert expected
        assert warehouse.fetch_rows(f"SELECT {query} ORDER BY ALL") == expected
    assert warehouse.fetch_column("SELECT format FROM snapshot") == [f"GPAD {version}"]
    assert warehouse.load(*files)["outcome"].tolist() == ["already loaded"]


def test_gpad_requires_gpi_or_taxon_and_gpi_requires_gpad(warehouse, caplog):
    warehouse.load(build_obo())
    warehouse.assert_load_rejected(build_gpad(ROWS, "2.0"), match="with its GPI or.*--taxon")
    warehouse.assert_load_rejected(
        build_gpad(ROWS, "2.0"), build_gpi([build_row("Q1", B)], "2.0"), match="no GPI file"
    )
    warehouse.assert_load_rejected(build_gpi(ROWS, "2.0"), match="describes a GPAD file")
    warehouse.assert_load_rejected(
        build_gpad(ROWS, "2.0").split("\n", 2)[2], match="lacks a first line"
    )
    warehouse.assert_load_rejected(
        build_gpad(ROWS, "2.0").replace("2.0", "3.0"), match="version of .* is none of"
    )
    warehouse.load(build_gpad(ROWS, "2.0"), taxon="human")
    assert warehouse.fetch_terms("P2") == {D, B, A, R}
    assert "4 of its 4 genes are in no GPI" in caplog.text


def test_unknown_eco_id_requires_mapping_file(warehouse):
    files = (
        build_obo(),
        build_gpad(ROWS, "1.2").replace("ECO:0000314", "ECO:0009999"),
        build_gpi(ROWS, "1.2"),
    )
    warehouse.assert_load_rejected(
        *files, match="ECO:0009999 has no known GO evidence code; load it with http"
    )
    warehouse.load(*files, "# A mapping\nECO:0009999\tIDA\t\n")
    assert warehouse.fetch_column("SELECT evidence FROM annotation WHERE term_id = ?", C) == ["IDA"]


GENE2GO = f"""#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tPubMed\tCategory
9606\t7157\t{C}\tIDA\tinvolved_in\tterm, the third\t11|12\tProcess
9606\t672\t{B}\tIMP\tNOT involved_in\tterm\t-\tProcess
10090\t9606\t{E}\tIEA\t-\tterm\t-\tProcess
4932\t5\t{E}\tIEA\t-\tterm\t-\tProcess
"""


def test_gene2go_is_split_by_species(warehouse):
    warehouse.load(build_obo(), GENE2GO, date="2020-02-02")
    assert warehouse.fetch_rows(
        "SELECT gene_id, taxon_id, term_id, evidence, is_negated, reference FROM annotation "
        "ORDER BY line"
    ) == [
        ("NCBIGene:7157", 9606, C, "IDA", False, "PMID:11|PMID:12"),
        ("NCBIGene:672", 9606, B, "IMP", True, None),
        ("NCBIGene:9606", 10090, E, "IEA", False, None),
        ("NCBIGene:5", 559292, E, "IEA", False, None),
    ]


def test_taxon_option_selects_species(warehouse):
    warehouse.load(build_obo(), GENE2GO, taxon=9606)
    assert warehouse.fetch_column("SELECT DISTINCT species FROM gene") == ["human"]
    warehouse.load(GENE2GO, taxon=["yeast", "taxon:10090"])
    assert warehouse.fetch_column("SELECT species FROM snapshot ORDER BY 1") == [
        "human",
        "mouse",
        "yeast",
    ]
    warehouse.assert_load_rejected(GENE2GO, taxon="fly", match="no rows of taxon fly")
    warehouse.assert_load_rejected(GENE2GO, taxon="9606x", match="not a taxon")
    warehouse.assert_load_rejected(
        build_obo(date="2021-01-01"), taxon=1, match="--taxon is for annotation"
    )


def test_taxon_filter_applies_before_size_limit(warehouse, monkeypatch):
    other_taxon_rows = [
        build_row(f"Q{number}", E, taxon=f"taxon:{number}") for number in range(20_000, 32_000)
    ]
    human_rows = [*build_padding_rows(30), build_row("P1", "GO:12"), build_row("P2", B)]
    content = gzip.compress(
        build_gaf(*other_taxon_rows[:6000], *human_rows, *other_taxon_rows[6000:]).encode()
    )
    warehouse.load(build_obo())
    warehouse.assert_load_rejected(content, match="12,001 species.*--taxon")
    monkeypatch.setattr(text, "MAX_GIGABYTES", 0.0004)
    warehouse.assert_load_rejected(content, match="GB.*--taxon")
    warehouse.load(content, taxon=9606)
    assert warehouse.fetch_rows("SELECT count(*), max(line) FROM annotation") == [(31, 6034)]
    assert warehouse.fetch_column("SELECT line FROM rejected_row") == [6033]


PAIRS = [("g1", C), ("g1", F), ("g2.1", D)]


def format_pairs(template, header=""):
    return header + "".join(template.format(gene, term_id) for gene, term_id in PAIRS)


TABLES = {
    "plain": format_pairs("{}\t{}\n"),
    "excel": "\ufeffMy genes;\r\n;\r\n" + format_pairs("{};{}\r\n", "GENE;Go Term\r\n") + ";\r\n",
    "unknown header": format_pairs("{},{}\n", "Sequenz,Funktion\n"),
    "spaces": format_pairs("{}  {}\n", "# a comment\n"),
    "term first": format_pairs("{1},{0}\n", "term,gene\n"),
    "term first, no header": format_pairs("{1}\t{0}\n"),
    "lower case, no last newline": format_pairs("{}, {}\n").lower().strip(),
    "topGO": f"g0\t\ng1\t{C}, {F}\ng2.1\t{D}\ng3\t-\n",
    "goatools": f"g1\t{C};{F}\ng2.1\t{D}\n",
    "terms in further cells": f"gene,go\ng1,{C},{F}\ng2.1,{D}\n",
    "padded with NA": f"Genes, GO\ng1\t{C}\t{F}\tNA\ng2.1\t{D}\tNA\tNA\n",
    "quoted terms": f'gene,go\ng1,"{C},{F}"\ng2.1,{D}\n',
    "InterProScan": f"g1\t{C}(InterPro)|{F}(PANTHER)\ng2.1\t{D}(InterPro)\n",
    "Blast2GO": f"SeqName\tGO IDs\ng0\tno GO terms\ng1\tP:{C}; F:{F}\ng2.1\tP:{D}\n",
    "eggNOG": format_pairs("{}\t1e-9\t80\t{}\n", "## made today\n#query\tevalue\tscore\tGOs\n"),
    "with names": format_pairs("t1\t{}\ta b\t{}\n", "transcript_id\tgene_id\tgene_name\tgo_id\n"),
    "with titles": format_pairs("{}\t{}\tkinase\n", "ID\tGO\tTitle\n"),
    "pandas index": format_pairs("7,{},{}\n", ",gene_id,term_id\n"),
    "R row names": format_pairs('"7" "{}" "{}"\n', '"gene" "term"\n'),
    "more columns": format_pairs(
        '{},"a, b",{}\n', "Gene stable ID,GO term name,GO term accession\n"
    ),
}


@pytest.fixture(scope="module")
def loaded_warehouse(create_warehouse):
    warehouse = create_warehouse()
    warehouse.load(build_obo(), build_gaf(build_row("P1", B)))
    return warehouse


@pytest.mark.parametrize("variant", TABLES)
def test_table_variants_load_same_annotations(loaded_warehouse, variant):
    loaded_warehouse.load(TABLES[variant], taxon=12345, name=variant, earlier_files="drop")
    query = "SELECT symbol, term_id, evidence, taxon_id FROM annotation_at(?) ORDER BY 1, 2"
    evidence = "IEA" if variant in ("Blast2GO", "eggNOG") else "NR"
    expected = [(*pair, evidence, 12345) for pair in PAIRS]
    assert loaded_warehouse.fetch_rows(query, variant) == expected
    query = "SELECT gene_id FROM gene_at(?) WHERE row_count > 0 ORDER BY 1"
    assert loaded_warehouse.fetch_column(query, variant) == ["local:g1", "local:g2.1"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (format_pairs("{}\t{}\tIEA\n"), '"IEA" is not a GO id; other columns need a header'),
        (format_pairs("{},kinase,{}\n", "Sequenz,name,GO\n"), "gene column is ambiguous"),
        (format_pairs("{},{}\n", "gene,term\ng0,growth\n"), 'line 2: "growth" is not a GO id'),
        (f"{C}\tcell cycle\n", "has a space"),
        ("g0\t0000004\n" + format_pairs("{}\t{}\n"), 'line 1: "0000004" is not a GO id'),
        (format_pairs("{}\t{}\t0.5\n", "gene\tterm\tscore\n"), "marks it as results"),
        (
            format_pairs("{}\t{}\n") + f"g3 {C}\n",
            "line 4: its gene and its terms are not in columns",
        ),
        (format_pairs("{}\t{}\n") + "g3\tGO:000", 'line 4: "GO:000" is not a GO id'),
        (format_pairs("{}\t{}\n") + f"\t{C}\n", "line 4: no database or no gene id"),
    ],
)
def test_ambiguous_or_malformed_table_is_rejected(loaded_warehouse, content, message):
    loaded_warehouse.assert_load_rejected(content, taxon=12345, match=message)


def test_term_with_gene_list_is_expanded(loaded_warehouse):
    loaded_warehouse.load(f"{C}\tg1,g2; PIP1;2\n", taxon=54321, name="listed")
    assert loaded_warehouse.fetch_column("SELECT symbol FROM gene_at('listed') ORDER BY 1") == [
        "PIP1;2",
        "g1",
        "g2",
    ]


def test_table_requires_taxon_and_does_not_replace_present(loaded_warehouse):
    loaded_warehouse.assert_load_rejected(TABLES["plain"], match="names no species.*--taxon")
    path = loaded_warehouse.write_file(
        "GENE PRODUCT DB\tGENE PRODUCT ID\tSYMBOL\tQUALIFIER\tGO TERM\tGO EVIDENCE CODE\tWITH/FROM"
        f"\tTAXON ID\nUniProtKB\tP7\tabc\tNOT|enables\t{F}\tIC\t{C}\t9606\n"
    )
    os.utime(path, (0, datetime(2021, 3, 4, 12).timestamp()))
    gowh.load(path, db=loaded_warehouse.db)
    assert loaded_warehouse.fetch_rows(
        "SELECT gene_id, symbol, is_negated, term_id, evidence FROM annotation_at(?)",
        f"human-{date(2021, 3, 4)}",
    ) == [("UniProtKB:P7", "abc", True, F, "IC")]
    assert loaded_warehouse.fetch_column("SELECT symbol FROM gene WHERE species = 'human'") == [
        "p1"
    ]


@pytest.mark.parametrize("delimiter", ";,")
def test_gaf_with_spreadsheet_delimiter_equals_gaf(warehouse, gaf_warehouse, delimiter):
    header = "My annotations\nDB\tDB Object ID\tSymbol\n"
    warehouse.load(build_obo(), build_gaf(*ROWS, header=header).replace("\t", delimiter))
    query = f"SELECT {COLUMNS} FROM annotation ORDER BY ALL"
    assert warehouse.fetch_rows(query) == gaf_warehouse.fetch_rows(query)


@pytest.mark.parametrize(
    ("files", "row_count"),
    [
        ("gpad12_pombase.gpad gpi12_pombase.gpi", 1984),
        ("gpad20_mgi.gpad gpi20_mgi.gpi", 119),
        ("gpad11_mgi.gpad gaf-eco-mapping-derived.txt", 231),
        ("gpad11_goa_yeast.gpad gpi11_goa_yeast.gpi", 300),
        ("gene2go_head.tsv", 9),
        ("quickgo_CFAP300.tsv", 5),
    ],
)
def test_real_samples_load_without_rejected_rows(
    real_ontology_warehouse, real_data_directory, files, row_count
):
    # The samples are truncated, so two of them have no GPI that lists their genes.
    taxon = {"gpad11_mgi": "mouse", "gpad11_goa_yeast": "yeast"}.get(files.split(".")[0])
    paths = [real_data_directory / "samples" / f"{name}.gz" for name in files.split()]
    summary = gowh.load(paths, taxon=taxon, db=real_ontology_warehouse.db)
    assert summary[["row_count", "rejected"]].to_numpy().tolist() == [[row_count, 0]]


@pytest.fixture(scope="module")
def real_ontology_warehouse(create_warehouse, real_data_directory):
    warehouse = create_warehouse()
    gowh.load(real_data_directory / "ontology/go_2019-01-27.obo.gz", db=warehouse.db)
    return warehouse
