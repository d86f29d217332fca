import pytest

import gowh
from tests.support.input_builders import B, C, build_gaf, build_obo, build_row

ENSEMBL = "ENSG00000141510"
GENES = build_gaf(
    build_row("P1", B, symbol="TP53"), build_row("P2", C, symbol="OLD", synonyms="AT1G01010")
)
GENE_INFO = f"""#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\tchromosome
9606\t7157\tTP53\t-\tP53\tMIM:191170|HGNC:HGNC:11998|Ensembl:{ENSEMBL}\t17
9606\t8\tNEW\tAT1G01010\t-\t-\t1
9823\t397276\tTP53\t-\t-\t-\t12
"""
ID_MAPS = {
    "gene_info": GENE_INFO,
    "idmapping": f"""P1\tUniProtKB-ID\tP53_HUMAN
P1\tGI\t191170
P1\tGeneID\t7157
P1-2\tEnsembl\t{ENSEMBL}.18
P1\tUniRef50\tUniRef50_P1
""",
    "idmapping_selected": "\t".join(
        [
            "P1",
            "P53_HUMAN",
            "7157; 99",
            "",
            "191170",
            *[""] * 7,
            "9606",
            *[""] * 5,
            ENSEMBL,
            "",
            "",
            "",
        ]
    ),
    "pairs": f"{ENSEMBL}\tP1\n7157\tUniProtKB:P1\n",
    "id columns": f"uniprot\tentrez\tsymbol\tensembl_gene\nP1\t7157\tTP53\t{ENSEMBL}\n",
    "id columns beside others": (
        f"Gene stable ID,Gene description,Gene start (bp),NCBI gene ID,Gene name\n"
        f'{ENSEMBL},"tumor protein, p53",191170,7157,TP53\n'
    ),
    "pairs with spaces": f"P1 {ENSEMBL};7157\nP1 ENSG1\nP1 ENSG2\n",
    "pairs from a spreadsheet": (
        f"\ufeffMy map;\r\nGene name;Other id\r\nTP53;{ENSEMBL}\r\n;\r\nTP53;7157.0\r\nX;NA\r\n"
    ),
}


def find_gene_ids(warehouse, text, macro="find_gene(?)"):
    return warehouse.fetch_column(f"SELECT gene_id[11:] FROM {macro}", text)


@pytest.mark.parametrize("variant", ID_MAPS)
def test_mapped_ids_resolve_to_gene(warehouse, variant):
    summary = warehouse.load(ID_MAPS[variant], build_obo(), GENES)
    assert summary.set_index("kind").loc["id_map", "gene_count"] >= 1
    for text in (ENSEMBL, f"{ENSEMBL.lower()}.3", "7157", "7157.0", "NCBIGene:7157"):
        assert find_gene_ids(warehouse, text) == ["P1"], text
    for text in ("191170", "397276", "UniRef50_P1", "HGNC:7157"):
        assert find_gene_ids(warehouse, text) == [], text


def test_lookups_use_id_map_until_removed(warehouse):
    warehouse.load(build_obo(), GENES)
    warehouse.load(GENE_INFO, name="ncbi")
    assert set(gowh.gene("HGNC:11998", db=warehouse.db)["symbol"]) == {"TP53"}
    assert gowh.similar(genes=[7157, 8], db=warehouse.db)["other_symbol"].tolist() == ["OLD"]
    assert find_gene_ids(warehouse, "NEW") == ["P2"]

    warehouse.load(
        build_gaf(build_row("P9", B, symbol="TP53"), build_row("P2", C), date="2021-01-01")
    )
    assert find_gene_ids(warehouse, "7157") == ["P9"]
    assert find_gene_ids(warehouse, "7157", "find_gene(?, as_of := 'human-2020-01-15')") == ["P1"]
    gowh.remove("ncbi", db=warehouse.db)
    assert find_gene_ids(warehouse, "7157") == []


def test_numeric_id_in_two_databases_is_ambiguous(warehouse):
    rat_rows = (build_row(number, B, db="RGD", symbol=f"s{number}") for number in ("2004", "61"))
    warehouse.load(build_obo(), build_gaf(*rat_rows), "RGD:61\t2004\n")
    assert warehouse.fetch_column(
        "SELECT outcome FROM match_genes(['2004', 'GeneID:2004', 'RGD:2004'])"
    ) == [*("ambiguous", "matched", "matched")]


def test_gene_info_provides_symbols_for_gene2go(warehouse):
    gene2go = (
        f"#tax_id\tGeneID\tGO_ID\tEvidence\tQ\tT\tP\tC\n9606\t7157\t{B}\tIDA\t-\tx\t-\tProcess\n"
    )
    warehouse.load(build_obo(), gene2go, GENE_INFO, taxon="human")
    assert warehouse.fetch_column("SELECT DISTINCT symbol FROM gene_term") == ["TP53"]
    assert warehouse.fetch_column("SELECT count(*) FROM history.id_entry") == [2]


COUNTS = "".join(f"g{index}\t{index * index % 7}\n" for index in range(60))
NON_ID_MAPS = {
    "words": "left,right\na,b\n",
    "fractions": "gene,lfc\nTP53,1.5\nOLD,-0.25\n",
    "counts": "gene\tcount\nTP53\t31293\nOLD\t37\n",
    "few counts without a header": "TP53\t31293\nOLD\t37\n",
    "many counts without a header": f"TP53\t31293\n{COUNTS}",
    "counts of ids": f"P1\t0\n{ENSEMBL}\t12\n",
    "a count matrix": f"gene_id,gene_name,s1,s2\n{ENSEMBL},TP53,31293,37\n",
    "bait and prey": "bait\tprey\nTP53\tOLD\nOLD\tNotAnnotated1\n",
    "interacting accessions": "UniProtKB:P1\tUniProtKB:P2\n",
    "families": "TP53\tPF00870\nOLD\tPF00870\n",
    "a family of each gene": "UniProtKB:P1\tPF00870\nUniProtKB:P2\tPF00871\n",
    "formatted numbers": f"symbol;entrez;ensembl\nTP53;7\u202f157;{ENSEMBL}\n",
    "clusters": "uniprot\tcluster_id\nP1\t1\nP2\t1\n",
    "stock numbers": "symbol\tstock_id\nTP53\t31293\nOLD\t37\n",
    "orthologues by id": f"{ENSEMBL}\tFBgn0039044\tP1\n",
    "ids of another species": "P1\tFBgn0039044\n",
    "orthologues by name": "Fly GeneID\tHuman GeneID\tSymbol\n2768677\t7157\tTP53\n",
    "ids of no loaded gene": "FBgn0000008\tQ9W283\n",
}


@pytest.mark.parametrize("variant", NON_ID_MAPS)
def test_non_id_map_table_is_rejected(warehouse, variant):
    warehouse.load(build_obo(), GENES)
    warehouse.assert_load_rejected(NON_ID_MAPS[variant], match="--table NAME")


def test_table_merging_many_genes_is_rejected(warehouse):
    warehouse.load(build_obo(), build_gaf(*(build_row(f"P{number:05}", B) for number in range(30))))
    table = "".join(f"P{number:05}\t{number % 3 + 1}\n" for number in range(30))
    warehouse.assert_load_rejected(
        f"uniprot\tentrez\n{table}", match="30 of its 30 ids.*several genes"
    )


def test_symbols_link_ids_to_genes_of_one_species(warehouse):
    plant_gaf = build_gaf(
        *(build_row(f"A{name}", B, symbol=name, taxon="taxon:3702") for name in ("ATM", "CDC6"))
    )
    ensembl = "ENSG00000149311\tATM\nENSG00000094804\tCDC6\n"
    entrez = "symbol,entrez\nATM,472\nCDC6,990\n"
    warehouse.load(build_obo(), plant_gaf)
    warehouse.assert_load_rejected(ensembl, match="too few of them name loaded genes")
    warehouse.load(
        build_gaf(*(build_row(f"H{name}", B, symbol=name) for name in ("ATM", "CDC6", "TP53")))
    )
    warehouse.assert_load_rejected(entrez, match="one species.*--taxon")
    warehouse.load(ensembl, f"{entrez}TP53,7157\n")
    assert warehouse.fetch_rows("SELECT taxon_id, count(*) FROM gene_xref GROUP BY ALL") == [
        (9606, 5)
    ]


def test_gene_info_links_e_coli_proteins_by_gene_symbol(warehouse):
    protein = build_row("EG10909-MONOMER", B, db="EcoCyc", symbol="RpsJ", taxon="taxon:83333")
    header = GENE_INFO.partition("\n")[0]
    warehouse.load(
        build_obo(), build_gaf(protein), f"{header}\n511145\t947816\trpsJ\tb3321\t-\t-\t-\n"
    )
    assert (
        warehouse.fetch_column("SELECT symbol FROM find_genes(['947816', 'b3321'])") == ["RpsJ"] * 2
    )
