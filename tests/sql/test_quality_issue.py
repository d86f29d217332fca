"""Rows that violate each quality rule, and similar rows that violate none."""

import json

from tests.support.input_builders import (
    A,
    B,
    C,
    D,
    E,
    F,
    M,
    N,
    R,
    U,
    V,
    X,
    build_gaf,
    build_obo,
    build_row,
    build_term,
)

BINDING, CATALYSIS, DIMER = "GO:0005515", "GO:0003824", "GO:0042803"
CELLULAR_COMPONENT, COMPLEX, INTERSPECIES_INTERACTION = "GO:0005575", "GO:0032991", "GO:0044419"
NON_HUMAN_TERM = "GO:0015979"
ONTOLOGY = build_obo(
    *(build_term(term_id, f"is_a: {M}", aspect="MF") for term_id in (BINDING, CATALYSIS, DIMER)),
    build_term(N, f"is_a: {CATALYSIS}", aspect="MF"),
    build_term(CELLULAR_COMPONENT, aspect="CC"),
    build_term(COMPLEX, f"is_a: {CELLULAR_COMPONENT}", aspect="CC"),
    build_term(INTERSPECIES_INTERACTION, f"is_a: {R}"),
    build_term(U, f"is_a: {A}", "subset: gocheck_do_not_annotate"),
    build_term(V, f"is_a: {A}", "subset: gocheck_obsoletion_candidate", f"alt_id: {X}"),
    build_term(E, f"is_a: {A}", "alt_id: GO:0000099"),
    build_term(NON_HUMAN_TERM, f"is_a: {R}"),
)
TAXON_FILES = (
    f"[Term]\nid: {NON_HUMAN_TERM}\nproperty_value: RO:0002161 NCBITaxon:9606\n",
    "[Term]\nid: NCBITaxon:9606\nis_a: NCBITaxon:1\n",
)


def build_process_row(gene, term_id, evidence="IDA", **columns):
    return build_row(gene, term_id, evidence, columns.pop("qualifier", "involved_in"), **columns)


def build_function_row(gene, term_id, evidence="IDA", **columns):
    return build_row(gene, term_id, evidence, columns.pop("qualifier", "enables"), **columns)


INVALID_ROWS = [
    (1, build_process_row("G1", "GO:1")),
    (2, build_function_row("G2", BINDING, qualifier="NOT|enables")),
    (4, build_function_row("G4", BINDING, "IPI", with_from="UniProtKB:G2")),
    (5, build_function_row("G5", BINDING, "IEA")),
    (6, build_function_row("G6", F, "IEP")),
    (7, build_function_row("G7", N, "IPI", with_from="UniProtKB:Z")),
    (8, build_process_row("G8", U)),
    (11, build_process_row("G11", R)),
    (11, build_process_row("H11", B, "ND")),
    (13, build_process_row("G13", NON_HUMAN_TERM)),
    (15, build_process_row("G15", B, taxon="taxon:9606|taxon:1280")),
    (15, build_process_row("H15", INTERSPECIES_INTERACTION, taxon="taxon:9606|taxon:9606")),
    (16, build_process_row("G16", B, "IC")),
    (16, build_process_row("H16", B, "IC", with_from=B)),
    (17, build_process_row("G17", B, with_from="UniProtKB:Z")),
    (18, build_function_row("G18", F, "IPI")),
    (20, build_process_row("G20", "GO:0000099")),
    (20, build_process_row("H20", "GO:0000098")),
    (22, build_process_row("G22", B, reference="SGD_REF:S1|PMID:666")),
    (27, build_process_row("G27", B, reference="foo:bar")),
    (27, build_process_row("H27", B, reference="PMID:1|PMID:x")),
    (37, build_process_row("G37", B, "IBA")),
    (39, build_process_row("G39", COMPLEX, qualifier="part_of", type="protein_complex")),
    (42, build_function_row("G42", F, "IKR")),
    (42, build_function_row("H42", F, "IMR")),
    (46, build_function_row("G46", DIMER, "IPI", with_from="UniProtKB:Z")),
    (50, build_process_row("G50", B, "ISS", with_from="UniProtKB:G50")),
    (54, build_process_row("G8", R, "ND")),
    (61, build_function_row("G61", B)),
    (61, build_process_row("H61", COMPLEX, qualifier="located_in")),
    (63, build_process_row("G63", B, "ISO")),
    (65, build_process_row("G65", V)),
    (None, build_process_row("NEGATED", C)),
]
VALID_ROWS = [
    build_process_row("NEGATED", B, qualifier="NOT|involved_in"),
    build_process_row("NEGATED", A),
    build_function_row("P1", BINDING, "IPI", with_from="UniProtKB:P2-2"),
    build_function_row("P2", BINDING, "IPI", with_from="UniProtKB:P1|UniProtKB:ELSEWHERE"),
    build_function_row("P2", DIMER, "IPI", with_from="UniProtKB:P2"),
    build_function_row("P2", DIMER, "IPI", with_from="FB:FBgn1"),
    build_process_row("P2", R, "ND"),
    build_process_row("P3", INTERSPECIES_INTERACTION, taxon="taxon:9606|taxon:1280"),
    build_process_row("P3", D, "IC", with_from=F, qualifier="acts_upstream_of_or_within"),
    build_process_row("P3", B, "IBA", reference="GO_REF:0000033", assigned_by="GO_Central"),
    build_process_row("P3", COMPLEX, "IPI", qualifier="part_of", reference="DOI:10.1/x"),
    build_function_row("CPX", F, "IPI", type="protein_complex"),
    build_function_row("P3", F, "IKR", qualifier="NOT|enables"),
]


def test_each_rule_reports_only_its_invalid_rows(warehouse):
    retracted = json.dumps({"pmid": 666, "title": "A claim", "retracted": True})
    warehouse.load(
        ONTOLOGY,
        build_gaf(*(line for _, line in INVALID_ROWS), *VALID_ROWS),
        retracted,
        *TAXON_FILES,
    )
    assert warehouse.fetch_rows("SELECT line, rule_number FROM quality_issue ORDER BY ALL") == [
        (line, rule) for line, (rule, _) in enumerate(INVALID_ROWS, start=3)
    ]
    assert set(warehouse.fetch_column("SELECT rule_number FROM quality_rule")) == {
        rule_number for rule_number, _ in INVALID_ROWS
    }
    assert warehouse.fetch_column("SELECT rule FROM quality_issue WHERE symbol = 'g17'") == [
        "GORULE:0000017"
    ]


def test_rules_skip_columns_absent_from_format(warehouse):
    older_gaf = build_gaf(build_row("P1", B)).replace("2.2", "2.1")
    warehouse.load(build_obo(), older_gaf, f"gene,term,evidence,taxon\ng1,{F},IPI,7227\n")
    assert warehouse.fetch_rows("FROM quality_issue") == []
