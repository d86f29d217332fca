import gzip

import pytest

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources.fasta import read_fasta
from gowh.warehouse.sources.formats import has_input_extension
from gowh.warehouse.sources.text import unpack_file

FASTA = ">sp|P12345|A_HUMAN Kinase OX=9606 GN=A\nMKLVEW\nQRS\n>b\nMHEFP\n"
SAVED_FORMS = {
    "crlf": FASTA.replace("\n", "\r\n").encode(),
    "gzip": gzip.compress(FASTA.encode()),
    "utf-16": FASTA.encode("utf-16"),
    "lower case": FASTA.replace("MKLVEW", "mklvew").encode(),
    "blank lines": ("\n" + FASTA.replace("\n", "\n \n")).encode(),
    "spaces": FASTA.replace("KLV", "K L\tV").replace(">", " > ").replace("\n", " \n").encode(),
    "unwrapped": FASTA.replace("W\n", "W").encode(),
    "stop codon": FASTA.replace("QRS", "QRS*").encode(),
    "gaps": FASTA.replace("QRS", "Q--RS-").encode(),
    "comments": ("; saved today\n" + FASTA.replace("QRS\n", "QRS\n# second\n")).encode(),
    "no final newline": FASTA.rstrip().encode(),
}


@pytest.fixture
def read_records(tmp_path):
    def read_content(content):
        source = tmp_path / "input"
        source.write_bytes(content if isinstance(content, bytes) else content.encode())
        input_file = unpack_file(source, tmp_path / "unpacked")
        assert input_file.role == "sequences"
        return read_fasta(input_file.path)

    return read_content


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_give_equal_records(read_records, form):
    assert [record[1:] for record in read_records(SAVED_FORMS[form])] == [
        ("P12345", 9606, "A", "Kinase OX=9606 GN=A", "MKLVEWQRS"),
        ("b", None, None, None, "MHEFP"),
    ]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("tr|Q9VRK0|X_DROME p OS=D m OX=7227 GN=Dmel\\CG1 PE=2", ("Q9VRK0", 7227, "Dmel\\CG1")),
        ("sp|P12345-2|X_HUMAN Isoform 2 OS=Homo sapiens GN=a b PE=1", ("P12345-2", 9606, "a b")),
        ("sp|P1|X OS=Saccharomyces cerevisiae (strain S288c) GN=A", ("P1", 559292, "A")),
        ("sp|P1|X OS=Saccharomyces cerevisiae virus L-A GN= PE=1", ("P1", None, None)),
        ("sp|P12345|", ("P12345", None, None)),
        ("NP_000537.3 antigen p53 [Homo sapiens]", ("NP_000537.3", 9606, None)),
        ("lcl|NC_1_prot_1 [gene=thrL] [locus_tag=b0001]", ("lcl|NC_1_prot_1", None, "thrL")),
        ("ENSP1.4 pep gene:ENSG1.1 gene_symbol:TP53 description:x", ("ENSP1.4", None, "TP53")),
    ],
)
def test_header_gives_id_taxon_and_symbol(read_records, header, expected):
    [record] = read_records(f">{header}\nMKLVEW\n")
    assert (record.sequence_id, record.taxon_id, record.symbol) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FASTA + ">tr|P12345|B\nMK\n", "line 6 repeats the id 'P12345' of line 1"),
        (">a\n\n" + FASTA, "'a' on line 1 has no sequence"),
        (FASTA + ">c", "'c' on line 6 has no sequence"),
        (FASTA + ">c\nSequence unavailable\n", "'c' on line 6 has no sequence"),
        (FASTA + ">\nMK\n", "header on line 6 has no id"),
        (FASTA + "\nMK>c\nMK\n", "line 7 has the character '>'"),
        (FASTA + "MKé\n", "line 6 has the character 'é'"),
        (">a\nacgtn\n>b\nACGU\n", "'a' on line 1 is a nucleotide sequence"),
        (FASTA + ">c\n" + "ACGT" * 50 + "R\n", "'c' on line 6 is a nucleotide sequence"),
    ],
)
def test_invalid_record_is_reported_with_its_line(read_records, content, message):
    with pytest.raises(InvalidDataError, match=message):
        read_records(content)


@pytest.mark.parametrize("residues", ["GATC", "GA" * 100, "MK*LUOBZXJ"])
def test_unusual_protein_is_accepted(read_records, residues):
    assert read_records(f"{FASTA}>c\n{residues}\n")[-1].residues == residues


@pytest.mark.parametrize("file_name", ["a.fasta", "a.FA", "a.faa.gz", "a.pep.all.fa.gz"])
def test_fasta_extensions_are_watched(file_name):
    assert has_input_extension(file_name)
