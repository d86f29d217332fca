import gzip
from itertools import islice

import pytest

from gowh import GowhError
from gowh.warehouse.sources.gene_list import read_gene_columns

GENES = ["TP53", "BRCA1", "EGFR"]


def read_gene_list(path):
    [entries] = read_gene_columns(path).values()
    return entries


def format_lines(template, header=""):
    return header + "".join(template.format(gene, n=n) for n, gene in enumerate(GENES, start=1))


FORMAT_VARIANTS = {
    "plain": format_lines("{}\n"),
    "windows": "\ufeff" + format_lines(" {} \r\n\r\n", "# mine\r\n"),
    "header": format_lines('"{}"\n', "Gene Symbol\n"),
    "empty cells": format_lines("{};;\n"),
    "one line": "TP53, BRCA1, EGFR",
    "one line, spaces": "TP53 BRCA1 EGFR\n",
    "ranked": format_lines("{n},{}\n"),
    "with values": format_lines("{};{n},5\n"),
    "title and header": format_lines("{n};x;{};0,5\n", "My hits;;;\n;;;\nid;group;GENE;p\n"),
    "unknown header": format_lines("{}\t0.{n}\n", "Gen\tWert\n"),
    "write.csv": format_lines('"{}",{n}.5,NA\n', '"","baseMean","padj"\n'),
    "write.table": format_lines('"{}" {n}.5 0.1\n', '"baseMean" "padj"\n'),
    "pandas": format_lines("{n},{}\n", ",symbol\n"),
    "repeated": format_lines("{}\n") * 2,
    "commented header": format_lines("{}\tA{n}\n", "#gene\tcluster\n"),
    "repeated header": "gene,lfc\nTP53,1.5\ngene,lfc\nBRCA1,2.5\nEGFR,3.5\n",
    "line break in a cell": format_lines('{},"first line\nsecond, line"\n', "gene,note\n"),
    "headerless descriptions": format_lines("{}\ttumor protein {n}\n"),
    "headerless directions": format_lines("{},up\n"),
    "title above spaces": format_lines("{} 1.5\n", "Hits of the screen\ngene lfc\n"),
    "one-word title above spaces": format_lines("{} 1.5\n", "Results\ngene lfc\n"),
    "semicolons and integers": format_lines("{};{n}\n", "gene;rank\n"),
    "total row": format_lines("{},{n}.5\n", "gene,lfc\n") + "Total,7.5\n",
    "constant column": format_lines("{},checked\n", "gene,review\n"),
    "text among numbers": "gene,lfc\nTP53,about 1.5\nBRCA1,2.5\nEGFR,3.5\n",
    "python": "['TP53', 'BRCA1', 'EGFR']",
    "json": '[\n  "TP53",\n  "BRCA1",\n  "EGFR"\n]',
    "r console": '[1] "TP53"  "BRCA1"\n[3] "EGFR"\n',
    "inline header": "Genes: TP53, BRCA1, EGFR",
}


@pytest.mark.parametrize("variant", FORMAT_VARIANTS)
def test_format_variants_yield_same_gene_list(warehouse, variant):
    assert read_gene_list(warehouse.write_file(FORMAT_VARIANTS[variant])) == GENES


@pytest.mark.parametrize(
    ("content", "expected_genes"),
    [
        ("ADE5,7\nCDC28\nARG5,6\nACT1\nHIS3\n", ["ADE5,7", "CDC28", "ARG5,6", "ACT1", "HIS3"]),
        ("PIP1;1\nPIP1;2\nCYCD3;1\n", ["PIP1;1", "PIP1;2", "CYCD3;1"]),
        (",lfc\n7157,1.5\n672,-2.1\n1956,0.3\n", ["7157", "672", "1956"]),
        ("IDS\nIDUA\nx\nNA\nna\n", ["IDS", "IDUA", "x", "na"]),
        ("up,,down\nsymbol,p,q\nwg,1,2\nNA,1,2\n", ["wg"]),
        ("PIP1;1, PIP1;2, CYCD3;1\nFLC\n", ["PIP1;1", "PIP1;2", "CYCD3;1", "FLC"]),
        ("wg, hh, dpp\nen, x, y\nw, f, up\n", ["wg", "hh", "dpp", "en", "x", "y", "w", "f", "up"]),
        ("wg hh dpp\nsu(Hw) beta'COP\n", ["wg", "hh", "dpp", "su(Hw)", "beta'COP"]),
        ("1-Mar\t1.5\n2-Sep\t2.5\n01/03/2024\t3.5\n", ["1-Mar", "2-Sep", "01/03/2024"]),
        ("gene,lfc\n2024-03-01,1.5\n2024-09-02,2.5\n", ["2024-03-01", "2024-09-02"]),
        ("My top genes\nTP53\n", ["My top genes", "TP53"]),
    ],
)
def test_entries_that_resemble_syntax_are_preserved(warehouse, content, expected_genes):
    assert read_gene_list(warehouse.write_file(content)) == expected_genes


@pytest.mark.parametrize(
    ("content", "message_pattern"),
    [
        ("TP53,BRCA1\nEGFR,MYC\n", "ambiguous: 'column 1' has 'TP53' and 'column 2' has 'BRCA1'"),
        ("TP53 MDM2\nTP53 ATM\nTP53 MYC\nTP53 EGFR\n", "ambiguous"),
        (
            "bait,prey,score\nTP53,MDM2,0.9\nTP53,ATM,0.8\nTP53,MYC,0.7\nTP53,EGFR,0.7\n",
            "ambiguous",
        ),
        ("id,bait_symbol,prey_symbol\nEBI-1,TP53,MDM2\nEBI-2,ATM,MYC\n", "ambiguous"),
        ("up,down\nTP53,MDM2\nATM,MYC\nEGFR\n", "ambiguous"),
        ("cluster1,cluster2,cluster3\nTP53,MDM2,ATM\nMYC,EGFR,ALB\n", "ambiguous"),
        ("gene,lfc,gene,lfc\nTP53,1.5,MDM2,-1.5\nATM,2.5,MYC,-2.5\n", "ambiguous"),
        ("TP53 1.5\nATM,2.5\nMYC;0.1\nALB|0.2\nINS\n", "do not form a table"),
        ("TP53\x02\x03\n", "binary or damaged"),
        ("7157,10,33\n672,10,5\n472,5,33\n", "ambiguous"),
        ("gene\n\n", "no gene"),
        ('"","baseMean","padj"\n', "a header but lists no gene"),
        ("entrez\tlfc\n7,157\t1.5\n11,200\t2.5\n", "no column contains ids .*'entrez' has '7,157'"),
    ],
)
def test_ambiguous_or_invalid_list_is_rejected(warehouse, content, message_pattern):
    with pytest.raises(GowhError, match=message_pattern):
        read_gene_list(warehouse.write_file(content))


def test_list_over_character_limit_is_rejected(warehouse):
    with pytest.raises(GowhError, match="over 50,000,000 characters"):
        read_gene_list(warehouse.write_file(gzip.compress(b"TP53\n" * 11_000_000, 1)))


SYMBOLS = [
    "TP53",
    "BRCA1",
    "ATM",
    "CHEK2",
    "MDM2",
    "RAD51",
    "MYC",
    "EGFR",
    "ALB",
    "INS",
    "C3",
    "F2",
]
WRAPPED_ENTRIES = {
    "symbols": SYMBOLS,
    "mouse": [symbol.title() for symbol in SYMBOLS],
    "entrez": [str(7157 + index**2 * 13) for index in range(12)],
    "ensembl": [f"ENSG{index:011}" for index in range(12)],
    "dates": ["1-Mar", "2-Sep", "01/03/2024", *SYMBOLS[3:]],
}


@pytest.mark.parametrize("entries", WRAPPED_ENTRIES.values(), ids=WRAPPED_ENTRIES)
@pytest.mark.parametrize("delimiter", [",", ", ", " ", ";", "; ", "\t"])
@pytest.mark.parametrize("header", ["", "Gene list\n"])
def test_wrapped_list_yields_all_genes(warehouse, entries, delimiter, header):
    for widths in ([3] * 4, [6, 6], [5, 5, 2], [11, 1], [1, 11], [2] * 5 + [1, 1], [3, 4, 4, 1]):
        iterator = iter(entries)
        text = "".join(delimiter.join(islice(iterator, width)) + "\n" for width in widths)
        assert read_gene_columns(warehouse.write_file(header + text)) == {"gene": entries}, text


@pytest.mark.parametrize(
    "text", ["TP53, BRCA1; ATM\nCHEK2, MDM2; RAD51", "TP53, BRCA1,\nATM, CHEK2,\nMDM2, RAD51"]
)
def test_mixed_and_trailing_delimiters_are_accepted(warehouse, text):
    assert read_gene_list(warehouse.write_file(text)) == SYMBOLS[:6]


ENSEMBL_IDS = [f"ENSG{index:011}" for index in range(6)]
ENTREZ_IDS = ["7157", "672", "472", "11200", "4193", "5888"]
LAYOUTS = {
    "deseq2": (
        '"","padj","symbol","entrez"',
        '"{ensembl}",1e-5,"{symbol}",{entrez}',
        {"entrez": ENTREZ_IDS, "symbol": SYMBOLS[:6], "column 1": ENSEMBL_IDS},
    ),
    "seurat": (
        "p_val\tavg_log2FC\tpct.1\tp_val_adj\tcluster\tgene",
        "{ensembl}\t1e-9\t1.5\t0.9\t1e-5\tT{index}\t{symbol}",
        {"gene": SYMBOLS[:6], "column 1": ENSEMBL_IDS},
    ),
    "limma": (
        "ID,Gene.symbol,Gene.title,logFC,adj.P.Val",
        "{ensembl},{symbol},tumor protein {index},1.5,0.01",
        {"Gene.symbol": SYMBOLS[:6], "ID": ENSEMBL_IDS},
    ),
    "edger": (
        "Row.names,mgi_symbol,GENENAME,Chr,Length,biotype,is_tf,FDR",
        "{ensembl},{symbol},DNA ligase {index},chr{index},{entrez},lncRNA,FALSE,0.01",
        {"Row.names": ENSEMBL_IDS, "mgi_symbol": SYMBOLS[:6]},
    ),
    "scanpy": (
        ",group,names,scores,pvals_adj",
        "{index},B{index},{symbol},9.5,0.0",
        {"names": SYMBOLS[:6]},
    ),
    "unknown names": (
        "Kennung;Kürzel;Herkunft",
        "{ensembl};{symbol};Leber",
        {"Kennung": ENSEMBL_IDS, "Kürzel": SYMBOLS[:6]},
    ),
    "headerless": ("", "{ensembl}\t{symbol}", {"column 1": ENSEMBL_IDS, "column 2": SYMBOLS[:6]}),
}


@pytest.mark.parametrize(("header", "row", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_gene_columns_are_returned_in_order_of_preference(warehouse, header, row, expected):
    rows = [
        row.format(index=index, ensembl=ensembl, symbol=SYMBOLS[index], entrez=ENTREZ_IDS[index])
        for index, ensembl in enumerate(ENSEMBL_IDS)
    ]
    columns = read_gene_columns(warehouse.write_file("\n".join([header, *rows])))
    assert list(columns.items()) == list(expected.items())


@pytest.mark.parametrize("delimiter", ["\n", ", ", " "])
def test_repeated_symbol_is_deduplicated(warehouse, delimiter):
    assert read_gene_list(warehouse.write_file(f"TP53{delimiter}" * 600_000)) == ["TP53"]


@pytest.mark.parametrize("delimiter", ["\n", ","])
def test_list_over_distinct_entry_limit_is_rejected(warehouse, delimiter):
    with pytest.raises(GowhError, match="over 500,000 distinct entries"):
        read_gene_list(
            warehouse.write_file(delimiter.join(f"G{index}" for index in range(500_001)))
        )
