"""Snapshots that are made of a species' FASTA files and tables."""

from datetime import date

import pytest

import gowh
from tests.support.input_builders import A, B, C, D, E, build_gaf, build_obo, build_row
from tests.support.sequence_builders import build_fasta

LOCUS_QUERY = (
    "SELECT bare_id(locus_id), list(bare_id(gene_id) ORDER BY gene_id) FROM gene GROUP BY 1"
)
SOURCE_QUERY = "SELECT bare_id(gene_id), term_id, source_file FROM annotation ORDER BY ALL"


def build_proteins(*headers):
    return build_fasta(dict.fromkeys(headers, "MKLVEW"))


def build_table(**term_ids_by_gene):
    return "gene\tgo_id\n" + "".join(f"{gene}\t{ids}\n" for gene, ids in term_ids_by_gene.items())


def build_eggnog_output(*rows):
    header = "#query\tseed_ortholog\tevalue\tscore\teggNOG_OGs\tDescription\tPreferred_name\tGOs\n"
    return header + "".join(
        f"{gene}\t1.A\t1e-50\t200.1\tCOG0515@1|root\ta kinase\t{symbol}\t{term_ids}\n"
        for gene, symbol, term_ids in rows
    )


@pytest.fixture
def load_beetle(warehouse):
    """Return a function that loads files, given by name, as the species 7070."""
    warehouse.load(build_obo())

    def load_files(contents_by_name, **options):
        paths = [warehouse.write_file(content, name) for name, content in contents_by_name.items()]
        return gowh.load(paths, db=warehouse.db, **{"taxon": 7070} | options)

    return load_files


def test_every_protein_becomes_a_gene_with_its_sequence(warehouse, load_beetle):
    summary = load_beetle({"p.faa": build_proteins("p1 heat shock protein [Beetle]", "7", "db:x")})
    assert summary.query("kind == 'snapshot'").name.item() == f"taxon-7070-{date.today()}"
    assert warehouse.fetch_rows("SELECT gene_id, symbol, gene_name FROM gene ORDER BY 1") == [
        ("db:x", "db:x", None),
        ("local:7", "7", None),
        ("local:p1", "p1", "heat shock protein"),
    ]
    assert warehouse.fetch_column("SELECT count(gene_id) FROM protein_sequence") == [3]
    original_bytes = warehouse.db.read_bytes()
    summary = load_beetle({"p.faa": build_proteins("p1 heat shock protein [Beetle]", "7", "db:x")})
    assert summary.outcome.tolist() == ["already loaded"] * 2
    assert warehouse.db.read_bytes() == original_bytes


def test_removed_snapshot_is_made_again_from_the_loaded_sequences(warehouse, load_beetle):
    load_beetle({"p.faa": build_proteins("p1")}, name="beetle")
    gowh.remove("beetle", db=warehouse.db)
    assert (
        warehouse.fetch_rows("FROM gene") == warehouse.fetch_rows("FROM history.listed_gene") == []
    )
    load_beetle({"p.faa": build_proteins("p1")})
    assert warehouse.fetch_column("SELECT gene_id FROM protein_sequence") == ["local:p1"]


def test_custom_species_name_overrides_headers_and_is_found_by_commands(warehouse, load_beetle):
    load_beetle({"p.faa": build_proteins("p1 OX=7227")}, taxon="My Beetle")
    load_beetle({"t.tsv": build_table(p1=C)}, taxon="my_beetle")
    assert (
        warehouse.fetch_rows("SELECT species, gene_count FROM snapshot") == [("my-beetle", 1)] * 2
    )
    assert gowh.gene("p1", species="My Beetle", db=warehouse.db).term_id.tolist() == [C]


@pytest.mark.parametrize(
    ("taxon", "message"),
    [("humna", "Did you mean human"), ("Homo sapien", "Did you mean human"), ("70x70", "NCBI id")],
)
def test_mistyped_taxon_is_no_new_species(warehouse, taxon, message):
    warehouse.assert_load_rejected(build_obo(), build_proteins("p1"), taxon=taxon, match=message)


def test_proteins_of_an_uncurated_species_need_a_release(warehouse):
    warehouse.assert_load_rejected(build_proteins("p1"), taxon=7070, match="fetch --references")


@pytest.mark.parametrize("is_fasta_first", [True, False])
def test_sequences_never_displace_curated_annotations(warehouse, is_fasta_first):
    warehouse.load(build_obo())
    contents = [build_proteins("sp|P1|X", "sp|P2|Y"), build_gaf(build_row("P1", C))]
    for content in contents if is_fasta_first else reversed(contents):
        warehouse.load(content, taxon=9606)
    assert warehouse.fetch_column("SELECT gene_id FROM gene") == ["UniProtKB:P1"]
    assert warehouse.fetch_column("SELECT gene_id FROM sequence_gene") == ["UniProtKB:P1"]


def test_isoforms_are_joined_by_their_names_and_headers(warehouse, load_beetle):
    trinity_ids = ["TRINITY_DN1_c0_g1_i1.p1", "TRINITY_DN1_c0_g1_i2.p1"]
    headers = ["g1.t1", "g1.t2", "g11.t1", *trinity_ids, "evm.model.s1.1", "evm.model.s1.2"]
    headers += ["e1 pep gene:G5", "e2 pep gene:G5", "u1 GN=abc", "u2 GN=abc"]
    load_beetle({"p.faa": build_proteins(*headers)})
    assert dict(warehouse.fetch_rows(LOCUS_QUERY)) == {
        "g1": ["g1", "g1.t1", "g1.t2"],
        "g11": ["g11", "g11.t1"],
        "TRINITY_DN1_c0_g1": ["TRINITY_DN1_c0_g1", *trinity_ids],
        "evm.model.s1.1": ["evm.model.s1.1"],
        "evm.model.s1.2": ["evm.model.s1.2"],
        "G5": ["G5", "e1", "e2"],
        "u1": ["u1", "u2"],
    }
    query = "SELECT locus_id FROM find_gene('TRINITY_DN1_c0_g1_i2')"
    assert warehouse.fetch_column(query) == ["local:TRINITY_DN1_c0_g1"]


@pytest.mark.parametrize(
    "isoform_map",
    [
        "transcript_id,gene_id\nA.1,A\nA.2,A\nB.1,B\n",
        "GENEID\tTXNAME\nA\tA.1\nA\tA.2\nB\tB.1\n",
        "A\tA.1\r\nA\tA.2\r\nB\tB.1\r\n",
        "A.1 A\nA.2 A\nB.1 B\n",
    ],
)
def test_map_joins_isoforms_until_it_is_removed(warehouse, load_beetle, isoform_map):
    load_beetle({"p.faa": build_proteins("A.1.p1", "A.2", "B.1"), "t.tsv": f"A.2\t{C}\n"})
    load_beetle({"map.txt": isoform_map}, taxon=None)
    loci = {"A": ["A", "A.1.p1", "A.2"], "B": ["B", "B.1"]}
    assert dict(warehouse.fetch_rows(LOCUS_QUERY)) == loci
    assert warehouse.fetch_column("SELECT gene_id FROM locus_term WHERE term_id = ?", C) == [
        "local:A"
    ]
    gowh.remove("map.txt", db=warehouse.db)
    assert len(warehouse.fetch_rows(LOCUS_QUERY)) == 3


def test_tables_of_one_command_are_one_snapshot_with_their_sources(warehouse, load_beetle):
    summary = load_beetle({"a.tsv": build_table(b1=C), "b.tsv": build_table(b1=D, b2=E)}, name="x")
    assert summary[["name", "gene_count", "row_count"]].values.tolist() == [["x", 2, 3]]
    expected = [("b1", C, "a.tsv"), ("b1", D, "b.tsv"), ("b2", E, "b.tsv")]
    assert warehouse.fetch_rows(SOURCE_QUERY) == expected
    assert load_beetle({"b.tsv": build_table(b1=D, b2=E)}).outcome.tolist() == ["already loaded"]


def test_files_with_one_name_stay_distinct(warehouse, load_beetle):
    load_beetle({"part.tsv": build_table(b1=C)})
    load_beetle({"part.tsv": build_table(b2=D)})
    load_beetle({"new.tsv": build_table(b1=f"{C},{E}")})
    expected = [("b1", C), ("b1", E), ("b2", D)]
    assert [row[:2] for row in warehouse.fetch_rows(SOURCE_QUERY)] == expected


@pytest.mark.parametrize(
    ("earlier_files", "expected_terms"),
    [("update", {B, A, E, D}), ("keep", {B, A, E, C, D}), ("drop", {A, E, D})],
)
def test_later_file_adds_to_other_tools_and_replaces_its_own_version(
    warehouse, load_beetle, earlier_files, expected_terms
):
    load_beetle({"eggnog.tsv": build_eggnog_output(("b1", "-", B))})
    load_beetle({"old.tsv": build_table(b1=f"{A},{E},{C}")}, name="both")
    load_beetle({"new.tsv": build_table(b1=f"{A},{E},{D}")}, earlier_files=earlier_files)
    assert set(warehouse.fetch_column("SELECT term_id FROM annotation")) == expected_terms
    assert set(warehouse.fetch_column("SELECT term_id FROM annotation_at('both')")) == {A, B, C, E}


def test_complementary_tables_are_combined_and_can_be_separated(warehouse, load_beetle):
    first, second = {"a.tsv": build_table(b1=C)}, {"b.tsv": build_table(b1=D)}
    load_beetle(first)
    load_beetle(second)
    assert len(warehouse.fetch_rows(SOURCE_QUERY)) == 2
    with pytest.raises(gowh.GowhError, match=r"part of the snapshot.*--earlier-files drop"):
        gowh.remove("a.tsv", db=warehouse.db)
    for outcome in "loaded", "already loaded":
        assert load_beetle(second, earlier_files="drop").outcome.tolist() == [outcome]
        assert warehouse.fetch_rows(SOURCE_QUERY) == [("b1", D, "b.tsv")]


def test_isoform_map_applies_to_one_species(warehouse, load_beetle):
    proteins, isoform_map = {"p.faa": build_proteins("a1", "a2")}, "protein,gene\na1,A\na2,A\n"
    load_beetle(proteins)
    load_beetle({"map.csv": isoform_map}, taxon=None)
    load_beetle(proteins, taxon="wasp")
    query = "SELECT gene_count FROM snapshot ORDER BY species"
    assert warehouse.fetch_column(query) == [1, 2]
    warehouse.assert_load_rejected(isoform_map.replace("A", "B"), match="taxon-7070, wasp; choose")


def test_earlier_date_does_not_take_later_files(warehouse, load_beetle):
    load_beetle({"new.tsv": build_table(b1=C)}, date="2021-01-01")
    load_beetle({"old.tsv": build_table(b2=D)}, date="2020-01-01", name="old")
    assert warehouse.fetch_column("SELECT term_id FROM annotation_at('old')") == [D]
    assert warehouse.fetch_column("SELECT term_id FROM annotation") == [C]


def test_tool_labels_are_kept_and_do_not_merge_paralogues(warehouse, load_beetle):
    rows = ("p1", "ABC1", C), ("p2", "ABC1", A), ("p3", "XYZ", "-")
    load_beetle({"p.faa": build_proteins("p1", "p2", "p3", "p4")})
    load_beetle({"eggnog.tsv": build_eggnog_output(*rows)})
    assert warehouse.fetch_rows("SELECT locus_id, symbol, gene_name FROM gene ORDER BY 1") == [
        ("local:p1", "ABC1", "a kinase"),
        ("local:p2", "ABC1", "a kinase"),
        ("local:p3", "XYZ", "a kinase"),
        ("local:p4", "p4", None),
    ]
    query = "SELECT family_id FROM gene_family WHERE symbol = 'XYZ'"
    assert warehouse.fetch_column(query) == ["eggNOG:COG0515"]


def test_new_assembly_keeps_neither_sequences_nor_terms_of_its_ids(warehouse, load_beetle):
    load_beetle({"v1.faa": ">g1.t1\nMKLVEW\n", "v1.tsv": f"g1.t1\t{C}\n"})
    with pytest.raises(gowh.GowhError, match=r"different proteins with the id 'g1\.t1'"):
        load_beetle({"v2.faa": ">g1.t1\nMWWWEL\n"}, earlier_files="keep")
    load_beetle({"v2.faa": ">g1.t1\nMWWWEL\n"})
    assert warehouse.fetch_rows("FROM annotation") == []
    query = "SELECT residues FROM protein_sequence WHERE gene_id = 'local:g1'"
    assert warehouse.fetch_column(query) == ["MWWWEL"]


def test_table_with_other_ids_than_the_fasta_gets_a_warning(load_beetle, caplog):
    load_beetle({"p.faa": build_proteins("p1", "p2"), "a.tsv": build_table(p1=C)})
    assert "belong to a gene" not in caplog.text
    load_beetle({"b.tsv": build_table(LOC1=C)})
    assert "b.tsv: 0 of its 1 ids belong to a gene of the FASTA file" in caplog.text
