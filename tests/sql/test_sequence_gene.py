import pytest

import gowh
from tests.support.input_builders import B, build_gaf, build_obo, build_row
from tests.support.sequence_builders import build_fasta

FLY = {"db": "FB", "taxon": "taxon:7227"}
ANNOTATIONS = build_gaf(
    build_row("P00001", B, symbol="ONE"),
    build_row("P00001", B, symbol="ONE", reference="PMID:2"),
    build_row("Q00001", B, symbol="ONE"),
    build_row("P00002", B, symbol="TWO"),
    build_row("URS1_9606", B, db="RNAcentral", symbol="MIR1", type="miRNA"),
    build_row("FBgn0000001", B, symbol="wg", synonyms="CG1", **FLY),
    build_row("FBgn0000002", B, symbol="dpp", **FLY),
    build_row("FBgn0000003", B, symbol="same", **FLY),
    build_row("FBgn0000004", B, symbol="same", **FLY),
    build_row("AT1G01010", B, db="AGI_LocusCode", symbol="NAC1", taxon="taxon:3702"),
    build_row("S000000001", B, db="SGD", symbol="TFC3", synonyms="YAL001C", taxon="taxon:559292"),
    build_row("EG1-MONOMER", B, db="EcoCyc", symbol="RpsJ", taxon="taxon:83333"),
    build_row("7", B, db="NCBIGene", symbol="Seven", taxon="taxon:10090"),
)
ID_MAPS = (
    "secondary\tprimary\nO00002\tP00002\nO00007\tP00007\n",
    "uniprot\tflybase\nP00005\tFBgn0000002\nO00007\tFBgn0000001\n"
    "P00006\tFBgn0000003\nP00006\tFBgn0000004\n"
    + "".join(f"Q1000{number}\tFBgn0000002\n" for number in range(5)),
    "refseq\tsymbol\ttaxon\nNP_000002\tTWO\t9606\nNP_000003\tONE\t9606\n",
)
EXPECTED_GENES = {
    "sp|P00001|A OX=9606 GN=TWO": ["UniProtKB:P00001"],
    "tr|Q00001|A": ["UniProtKB:P00001"],
    "sp|P00002-2|A OX=63221": ["UniProtKB:P00002"],
    "sp|O00002|A OX=9606 GN=ONE": ["UniProtKB:P00002"],
    "sp|P00005|A OX=7227 GN=wg": ["FB:FBgn0000002"],
    "sp|P00006|A": ["FB:FBgn0000003", "FB:FBgn0000004"],
    "sp|P00007|A": ["FB:FBgn0000001"],
    "NP_000002.3": ["UniProtKB:P00002"],
    "AT1G01010.1 OX=3702": ["AGI_LocusCode:AT1G01010"],
    "tag OX=3702 GN=At1g01010": ["AGI_LocusCode:AT1G01010"],
    "YAL001C OX=4932": ["SGD:S000000001"],
    "symbol OX=7227 GN=dpp": ["FB:FBgn0000002"],
    "cg-number OX=7227 GN=Dmel\\CG1": ["FB:FBgn0000001"],
    "gene-name OX=83333 GN=rpsJ": ["EcoCyc:EG1-MONOMER"],
    "TWO OX=9606": ["UniProtKB:P00002"],
    "ambiguous OX=7227 GN=same": [],
    "other-case OX=7227 GN=Dpp": [],
    "other-species OX=9606 GN=dpp": [],
    "no-species GN=dpp": [],
    "rna OX=9606 GN=MIR1": [],
    "7": [],
}


@pytest.fixture(scope="module")
def loaded_warehouse(create_warehouse):
    warehouse = create_warehouse()
    fasta = build_fasta(dict.fromkeys(EXPECTED_GENES, "MKLVEW"))
    warehouse.load(build_obo(), ANNOTATIONS, *ID_MAPS, fasta)
    return warehouse


@pytest.mark.parametrize(("index", "header"), list(enumerate(EXPECTED_GENES)))
def test_sequence_matches_genes_of_its_first_tier(loaded_warehouse, index, header):
    query = "SELECT gene_id FROM sequence_gene WHERE line = ? ORDER BY 1"
    assert loaded_warehouse.fetch_column(query, 2 * index + 1) == EXPECTED_GENES[header]


def test_links_follow_the_snapshot_and_the_id_maps(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("O00002", B)), name="old")
    warehouse.load(">sp|P00002|A OX=9606\nMKLVEW\n")
    query = "SELECT sequence_id, length, gene_id, taxon_id FROM sequence_gene_at(?)"
    assert warehouse.fetch_rows(query, "old") == []
    warehouse.load(ID_MAPS[0], name="map")
    warehouse.load(build_gaf(build_row("P00002", B), date="2021-01-15"))
    assert warehouse.fetch_rows(query, "old") == [("P00002", 6, "UniProtKB:O00002", 9606)]
    assert warehouse.fetch_rows(query, "present") == [("P00002", 6, "UniProtKB:P00002", 9606)]
    assert warehouse.fetch_column("SELECT gene_id FROM sequence_gene") == ["UniProtKB:P00002"]
    gowh.remove("map", db=warehouse.db)
    assert warehouse.fetch_rows(query, "old") == []
