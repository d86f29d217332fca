"""A table of all tested genes is told from a list of hits."""

import re

import pytest

from gowh.warehouse.sources.gene_list import read_gene_columns, read_gene_table
from gowh.warehouse.sources.tested_genes import detect_tested_genes

GENES = [f"ABC{index}" for index in range(20)]
SCORES = [f"{9.6 - index:.1f}" for index in range(20)]
P_VALUES = ["0.001"] * 6 + ["0.5"] * 4 + ["NA"] * 10
FOLD_CHANGES = [f"{(-1) ** index * (1 + index / 3):.2f}" for index in range(20)]
COUNTS = [str(index * 37 % 200) for index in range(20)]


def describe_non_hits(path):
    columns, gene_columns = read_gene_table(path)
    evidence = detect_tested_genes([column for column in columns if column not in gene_columns])
    return evidence and evidence.description


def build_table(header, *columns, delimiter="\t"):
    """Return a table of GENES and `columns`, which repeat if they are shorter."""
    rows = [[gene, *(c[index % len(c)] for c in columns)] for index, gene in enumerate(GENES)]
    return "".join(delimiter.join(row) + "\n" for row in [header.split(), *rows] if row)


P_VALUE_NAMES = "padj adj.P.Val FDR p_val_adj pvals_adj PValue P.Value q-value P pvalue_KO.vs.WT"
UNFILTERED_TABLES = {
    "flags": (build_table("", ["True", "False"]), "'column 2' marks 10 of its 20 .*'False'"),
    "0 and 1": (build_table("", "100"), "'column 2' marks 13 .*'0'"),
    "0 and 1 after semicolons": (build_table("", "10", delimiter=";"), "marks 10"),
    "flags with a header": (build_table("gene x1", "10"), "'x1' marks 10"),
    "flags with an unknown header": (build_table("Gen Treffer", ["TRUE", "FALSE"]), "marks 10"),
    "significant": (build_table("gene lfc significant", FOLD_CHANGES, ["yes", "no"]), "'no'"),
    "regulation": (build_table("gene regulation", ["up", "down", "NS"]), "'regulation' .*'NS'"),
    "not significant": (build_table("gene group", ["Up", "Not significant"]), "'Not significant'"),
    "perseus": (build_table("gene Significant lfc", ["+", ""], FOLD_CHANGES), "marks 10"),
    "decideTests": (build_table("gene KO", ["-1", "0", "1"]), "'KO' marks 7"),
    "ranking": (build_table("", SCORES), "'column 2' ranks its 20 rows, from -9.4 to 9.6"),
    "ranking with a header": (build_table("symbol stat", SCORES), "'stat' ranks"),
    "ranking with a comment": (build_table("#gene metric", SCORES), "'metric' ranks"),
    "ranking by fold change": (build_table("gene log2FC", SCORES), "'log2FC' ranks"),
    "negatives in brackets": (
        build_table("", [f"({score[1:]})" if "-" in score else score for score in SCORES]),
        "from -9.4 to 9.6",
    ),
    "flags first": ("".join(f"{i % 2 == 0},{gene}\n" for i, gene in enumerate(GENES)), "marks 10"),
    "ranking with spaces": (build_table("", SCORES, delimiter=" "), "ranks"),
    **{
        name: (build_table(f"gene {name}", P_VALUES), f"14 of its 20 rows .*'{name}'.*'0.5', 'NA'")
        for name in P_VALUE_NAMES.split()
    },
    "exponents": (build_table("gene padj", ["1.00E-03", "5.00E-01"]), "'5.00E-01'"),
    "decimal commas": (build_table("gene padj", ["0,001", "0,5"], delimiter=";"), "'0,5'"),
    "only missing": (build_table("gene padj", ["0.001", "NA"]), "10 of its 20 rows"),
    "mostly significant": (build_table("gene padj", ["0.001"] * 4 + ["0.9"]), "4 of its 20"),
    "logarithms": (build_table("gene -log10(p)", ["5.5", "0.2"]), "'0.2'"),
    "galaxy": (
        build_table("", COUNTS, FOLD_CHANGES, ["0.3"], SCORES, P_VALUES, P_VALUES),
        "P-value in 'column 7'",
    ),
    "counts": (build_table("gene wt ko", COUNTS, COUNTS[::-1]), "counts .* in 'wt', 'ko'"),
    "headerless counts": (build_table("", COUNTS, COUNTS[::-1]), "counts"),
    "counts with row names": (build_table("S1 S2", COUNTS, COUNTS[::-1]), "'S1', 'S2'"),
    "htseq": (build_table("", COUNTS), "counts"),
}
FILTERED_TABLES = {
    "constant fold change": build_table("gene log2FC", ["1.5"]),
    "up and down": build_table("gene log2FC", FOLD_CHANGES),
    "headerless up and down": build_table("", FOLD_CHANGES),
    "linear fold change": build_table("gene FoldChange", ["2.5", "0.3", "4.1"]),
    "padj below 0.1": build_table("gene lfc padj", SCORES, ["0.099", "1e-8"]),
    "raw p below 0.05": build_table("gene pvalue padj", ["0.049", "0.001"], ["0.9", "NA"]),
    "either contrast": build_table("gene padj_a padj_b", ["0.01", "0.9"], ["0.9", "0.01"]),
    "bounds": build_table("gene FDR", ["<0.001", "0"]),
    "all true": build_table("", ["True"]),
    "directions": build_table("gene regulation", ["up", "down"]),
    "another flag": build_table("gene padj is_tf", ["0.01"], ["TRUE", "FALSE"]),
    "clusters": build_table("gene cluster", "01"),
    "coordinates": build_table("gene start end", COUNTS, COUNTS),
    "galaxy": build_table("", COUNTS, FOLD_CHANGES, ["0.3"], SCORES, ["0.001"], ["0.04"]),
}


@pytest.mark.parametrize(
    ("content", "message_pattern"), UNFILTERED_TABLES.values(), ids=UNFILTERED_TABLES
)
def test_unfiltered_table_is_detected(warehouse, content, message_pattern):
    path = warehouse.write_file(content)
    assert re.search(message_pattern, describe_non_hits(path))
    assert list(read_gene_columns(path).values()) == [GENES]


@pytest.mark.parametrize("content", FILTERED_TABLES.values(), ids=FILTERED_TABLES)
def test_filtered_table_is_accepted_as_hits(warehouse, content):
    path = warehouse.write_file(content)
    assert describe_non_hits(path) is None
    assert list(read_gene_columns(path).values()) == [GENES]


@pytest.mark.parametrize(
    "scores",
    [range(6000, 0, -1), [(-1) ** index * (2 + index / 1000) for index in range(6000)]],
    ids=["positive", "bimodal"],
)
def test_genome_wide_ranking_without_scores_near_zero_is_detected(warehouse, scores):
    path = warehouse.write_file(
        "".join(f"G{index}\t{score}\n" for index, score in enumerate(scores))
    )
    assert "ranks its 6,000 rows" in describe_non_hits(path)


@pytest.mark.parametrize(
    ("name", "gene_count"),
    [
        ("de_table_all_genes.tab.gz", 16_406),
        ("t47d.rnk.gz", 28_565),
        ("fgsea_naive.vs.th1.rnk.gz", 12_000),
        ("goseq_dge.tab.gz", 200),
    ],
)
def test_real_unfiltered_table_is_accepted_only_as_background(
    real_data_directory, name, gene_count
):
    path = real_data_directory / "tool_outputs" / name
    assert describe_non_hits(path)
    assert list(map(len, read_gene_columns(path).values())) == [gene_count]


def test_real_filtered_table_is_accepted_as_hits(real_data_directory):
    path = real_data_directory / "tool_outputs" / "deseq2_brca_hits.csv.gz"
    assert describe_non_hits(path) is None
    columns = read_gene_columns(path)
    counts = {name: len(genes) for name, genes in columns.items()}
    assert counts == {"gene_id": 10_076, "gene_name": 10_037}
