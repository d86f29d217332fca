"""The lists, backgrounds and rankings that are derived from tables of results."""

import math

import pytest
from pandas import DataFrame, Series

import gowh
from gowh.warehouse.analysis.enrichment.settings import EnrichSettings
from gowh.warehouse.analysis.enrichment.study import read_study

# The log2 fold change, the P-value and the adjusted P-value of each gene.
RESULTS = {
    "UP1": (2.0, 1e-9, 1e-7),
    "UP2": (0.4, 1e-4, 0.03),
    "DOWN1": (-1.5, 1e-6, 1e-4),
    "FLAT1": (0.1, 0.5, 0.9),
    "FLAT2": (-0.2, 0.04, 0.3),
    "LOW1": (3.0, 0.6, "NA"),
}
TESTED_GENES = list(RESULTS)[:5]
LAYOUTS = {
    "DESeq2": ('"",baseMean,log2FoldChange,lfcSE,stat,pvalue,padj', "{0},90,{1},0.3,{1},{2},{3}"),
    "edgeR": ("logFC\tlogCPM\tF\tPValue\tFDR", "{0}\t{1}\t5.5\t7.1\t{2}\t{3}"),
    "limma": ("ID logFC AveExpr t P.Value adj.P.Val B", "{0} {1} 6.5 {1} {2} {3} -1.5"),
    "Seurat": (",p_val,avg_log2FC,pct.1,pct.2,p_val_adj", "{0},{2},{1},0.9,0.2,{3}"),
    "Scanpy": ("names,scores,logfoldchanges,pvals,pvals_adj", "{0},{1},{1},{2},{3}"),
    "Galaxy": ("", "{0}\t90.5\t{1}\t0.3\t{1}\t{2}\t{3}"),
}


@pytest.fixture
def write_table(warehouse):
    def write_layout(header, row, name=None):
        lines = [header, *(row.format(gene, *values) for gene, values in RESULTS.items())]
        return warehouse.write_file("\n".join(filter(None, lines)), name)

    return write_layout


def derive_lists(genes, **options):
    """Return the lists by name, with the background or the scores."""
    study = read_study(EnrichSettings(genes, **options))
    cells = next(iter(study.entries.values()))
    if study.scores:
        return {cells[row]: study.scores[row] for row in study.rows_by_list[""]}
    lists = {name: [cells[row] for row in rows] for name, rows in study.rows_by_list.items()}
    return lists, study.tested_rows and [cells[row] for row in study.tested_rows]


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_whole_table_gives_up_down_and_tested_genes(write_table, layout):
    expected = {"up": ["UP1", "UP2"], "down": ["DOWN1"]}
    assert derive_lists(write_table(*layout)) == (expected, TESTED_GENES)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"max_p": 0.01}, {"up": ["UP1"], "down": ["DOWN1"]}),
        ({"min_log_fold_change": 1.8}, {"up": ["UP1"], "down": []}),
        ({"direction": "pooled"}, {"": ["UP1", "UP2", "DOWN1"]}),
        ({"p_column": "pvalue", "direction": "down"}, {"down": ["DOWN1", "FLAT2"]}),
    ],
)
def test_options_change_the_selection(write_table, options, expected):
    assert derive_lists(write_table(*LAYOUTS["DESeq2"]), **options)[0] == expected


def test_raw_p_values_are_adjusted(write_table):
    # FLAT2 has the fourth of six P-values: 0.04 * 6 / 4 is over 0.05.
    lists, _ = derive_lists(write_table("gene,pvalue", "{0},{2}"))
    assert lists == {"": ["UP1", "UP2", "DOWN1"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A1\tTrue\nB1\tFalse\nC1\tTrue\n", ({"": ["A1", "C1"]}, ["A1", "B1", "C1"])),
        ("gene,KO\nA1,1\nB1,0\nC1,-1\n", ({"up": ["A1"], "down": ["C1"]}, ["A1", "B1", "C1"])),
        (
            "gene,group\nA1,Up\nB1,NS\nC1,Down\n",
            ({"up": ["A1"], "down": ["C1"]}, ["A1", "B1", "C1"]),
        ),
        (
            "gene,FoldChange,FDR\nA1,2.5,0.01\nB1,0.4,0.01\nC1,1.1,0.9\n",
            ({"up": ["A1"], "down": ["B1"]}, ["A1", "B1", "C1"]),
        ),
        # A table of hits stays one list, and is no background.
        ("gene,lfc,padj\nA1,2.5,0.01\nB1,-2.5,0.09\n", ({"": ["A1", "B1"]}, None)),
        ("gene,lfc,module\nA1,2.5,m1\nB1,-2.5,m2\n", ({"m1": ["A1"], "m2": ["B1"]}, None)),
        ("gene,padj,regulation\nA1,0.01,UP\nB1,0.01,NO\n", ({"": ["A1"]}, None)),
        ("gene,cluster\nA1,0\nB1,1\nA1,1\n", ({"0": ["A1"], "1": ["B1", "A1"]}, None)),
        (
            "p_val,avg_log2FC,p_val_adj,cluster,gene\n1e-9,2.5,1e-5,T cell,A1\n"
            "1e-9,-2.5,1e-5,T cell,B1\n1e-9,1.5,1e-5,B cell,B1\n0.001,1.5,1,B cell,C1\n",
            ({"T cell": ["A1"], "B cell": ["B1"]}, None),
        ),
        (
            "gene,contrast,logFC,FDR\nA1,ko,1.5,0.01\nB1,ko,0.1,0.9\nA1,drug,-1.5,0.01\n",
            (
                {"ko up": ["A1"], "ko down": [], "drug up": [], "drug down": ["A1"]},
                ["A1", "B1", "A1"],
            ),
        ),
    ],
)
def test_flags_ratios_and_groups(warehouse, text, expected):
    assert derive_lists(warehouse.write_file(text)) == expected


def test_by_chooses_or_pools_the_groups(warehouse):
    path = warehouse.write_file("gene,cluster,tissue\nA1,0,gut\nB1,1,gut\nC1,1,eye\n")
    assert derive_lists(path, by="tissue")[0] == {"gut": ["A1", "B1"], "eye": ["C1"]}
    assert derive_lists(path, by="none")[0] == {"": ["A1", "B1", "C1"]}


def test_rankings(write_table):
    fold_changes = {gene: values[0] for gene, values in RESULTS.items()}
    assert derive_lists(write_table("", "{0}\t{1}", "a.rnk")) == fold_changes
    assert derive_lists(write_table(*LAYOUTS["limma"]), method="gsea") == fold_changes
    assert derive_lists(write_table(*LAYOUTS["edgeR"]), rank="logfc") == fold_changes
    significance = {g: math.copysign(-math.log10(p), lfc) for g, (lfc, p, _) in RESULTS.items()}
    assert derive_lists(write_table(*LAYOUTS["edgeR"]), method="gsea") == significance
    path = write_table("gene,logFC,pvalue_a,pvalue_b", "{0},{1},0.5,{2}")
    assert derive_lists(path, method="gsea", p_column="pvalue_b") == significance


def test_python_objects():
    frame = DataFrame(RESULTS, index=["logFC", "PValue", "FDR"]).T.replace("NA", None).astype(float)
    assert derive_lists(frame) == ({"up": ["UP1", "UP2"], "down": ["DOWN1"]}, TESTED_GENES)
    assert derive_lists(frame.reset_index(names="symbol")) == derive_lists(frame)
    assert derive_lists(frame.logFC.rename(None)) == frame.logFC.to_dict()
    assert derive_lists(frame.logFC) == derive_lists(frame.logFC.to_dict())
    assert derive_lists(frame.FDR < 0.01) == ({"": ["UP1", "DOWN1"]}, list(RESULTS))
    flags = frame.FDR < 0.01
    assert derive_lists(flags.astype(int)) == derive_lists(flags.to_dict()) == derive_lists(flags)
    assert derive_lists(frame.logFC[flags]) == ({"": ["UP1", "DOWN1"]}, None)
    with pytest.raises(gowh.GowhError, match="between 0 and 1"):
        derive_lists(frame.PValue.to_dict())
    assert derive_lists({"a": ["X1"], 2: {"Y1"}}) == ({"a": ["X1"], "2": ["Y1"]}, None)
    assert derive_lists(Series([7157, None, 672]))[0] == {"": ["7157.0", "672.0"]}


@pytest.mark.parametrize(
    ("header", "row", "options", "message"),
    [
        ("gene,padj_a,padj_b", "{0},{3},{3}", {}, "'padj_a', 'padj_b'; choose --p-column"),
        ("gene,lfc_a,lfc_b,padj", "{0},{1},0.5,{3}", {}, "'lfc_a', 'lfc_b'; choose --fold-change"),
        ("gene,padj", "{0},{3}", {"rank": "stat"}, "'stat' is none of its columns: 'gene', 'padj'"),
        ("gene,padj", "{0},{3}", {"max_p": 0}, "none of its 6 rows is a hit.*gsea"),
        ("gene,padj", "{0},{3}", {"direction": "up"}, "no fold changes"),
        ("gene,cluster,contrast", "{0},c{1},k{1}", {}, "'cluster', 'contrast'; choose --by"),
        ("gene,wt,ko", "{0},120,77", {}, "counts.*all the tested genes"),
        ("gene", "{0}", {"method": "gsea"}, "no column of scores"),
    ],
)
def test_ambiguous_or_unsuitable_table_names_its_columns(
    write_table, header, row, options, message
):
    with pytest.raises(gowh.GowhError, match=message):
        derive_lists(write_table(header, row), **options)
