import bz2
import gzip
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gowh
from gowh.warehouse.sources.text import BLOCK_SIZE, MAX_LINE_LENGTH, read_chunks, read_text
from tests.support.input_builders import B, build_gaf, build_obo, build_padding_rows, build_row

PLAIN_GAF = build_gaf(build_row("P1", B, name="café"), *build_padding_rows(3))
ENCODED_VARIANTS = {
    "gz": gzip.compress(PLAIN_GAF.encode()),
    "bz2": bz2.compress(PLAIN_GAF.encode()),
    "xz": lzma.compress(PLAIN_GAF.encode()),
    "bom": PLAIN_GAF.encode("utf-8-sig"),
    "cp1252": PLAIN_GAF.encode("cp1252"),
    "utf-16": PLAIN_GAF.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + PLAIN_GAF).encode("utf-16-be"),
    "utf-16 without a bom": PLAIN_GAF.encode("utf-16-le"),
    "utf-16 in gz": gzip.compress(PLAIN_GAF.encode("utf-16")),
    "utf-32": PLAIN_GAF.encode("utf-32"),
    "crlf": PLAIN_GAF.replace("\n", "\r\n"),
    "cr": PLAIN_GAF.replace("\n", "\r"),
    "mixed line ends": PLAIN_GAF.replace("\n", "\r\n", 3),
}


@pytest.fixture(scope="module")
def loaded_warehouse(create_warehouse):
    warehouse = create_warehouse()
    warehouse.load(build_obo(), PLAIN_GAF)
    return warehouse


@pytest.mark.parametrize("variant", ENCODED_VARIANTS)
def test_encoding_and_compression_do_not_change_checksum(loaded_warehouse, variant):
    assert loaded_warehouse.load(ENCODED_VARIANTS[variant])["outcome"].tolist() == [
        "already loaded"
    ]


def test_compression_is_detected_by_content_not_suffix(loaded_warehouse):
    result = gowh.load(
        loaded_warehouse.write_file(PLAIN_GAF, "unpacked.gaf.gz"), db=loaded_warehouse.db
    )
    assert result["outcome"].tolist() == ["already loaded"]


UNREADABLE_FILES = {
    "empty": (b"", "it is empty"),
    "html": ("<!DOCTYPE html>\n<html>403 Forbidden</html>", "an HTML page"),
    "truncated gz": (ENCODED_VARIANTS["gz"][:-30], "cut off"),
    "truncated xz": (ENCODED_VARIANTS["xz"][:-30], "cut off"),
    "bad checksum": (ENCODED_VARIANTS["gz"][:-8] + bytes(8), "damaged"),
    "binary": (bytes(range(256)), "not UTF-8, UTF-16 or Windows-1252"),
    "utf-32 without a bom": (PLAIN_GAF.replace("é", "e").encode("utf-32-le"), "NUL characters"),
    "mixed encodings": (
        PLAIN_GAF.encode() + b"!\n" * BLOCK_SIZE + PLAIN_GAF.encode("cp1252"),
        r"starts as utf_8 text but has invalid bytes \(near .*caf",
    ),
    "zero-filled": (PLAIN_GAF.encode() + bytes(50), "NUL characters"),
    "gpad": ("!gpad-version: 2.0\n", "no annotation rows"),
    "comments": ("! nothing here\n", "no rows"),
    "prose": ("Dear reader,\n", "neither an OBO"),
    "overlong line": (PLAIN_GAF + "x" * 600_000, "line of over 250,000"),
}


@pytest.mark.parametrize("case", UNREADABLE_FILES)
def test_unreadable_file_is_rejected(loaded_warehouse, case):
    content, message = UNREADABLE_FILES[case]
    loaded_warehouse.assert_load_rejected(content, match=message)


@pytest.mark.parametrize(("name", "message"), [("absent.gaf", "No such file"), (".", "directory")])
def test_missing_file_or_directory_is_rejected(warehouse, name, message):
    with pytest.raises(gowh.GowhError, match=message):
        gowh.load(warehouse.directory / name, db=warehouse.db)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_valid_utf8_is_never_misdecoded(loaded_warehouse, text):
    assert read_text(loaded_warehouse.write_file("a" + text, "text")) == "a" + text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("offset", [-3, -2, -1, 0, 1])
def test_first_non_ascii_character_at_block_boundary_is_decoded(warehouse, encoding, offset):
    text = "a" * (2 * BLOCK_SIZE + offset) + "€µ é\n"
    assert read_text(warehouse.write_file(text.encode(encoding))) == text


def test_cp1252_logs_warning(warehouse, caplog):
    assert read_text(warehouse.write_file("5 µM".encode("cp1252"))) == "5 µM"
    assert "decoded as Windows-1252" in caplog.text


def test_chunk_ends_after_line_that_exceeds_limit(warehouse):
    """The checksum under --taxon includes the entire first chunk."""
    chunks = list(read_chunks(warehouse.write_file("éééé\r\n" * 120_000)))
    assert list(map(len, chunks)) == [MAX_LINE_LENGTH + 5, MAX_LINE_LENGTH + 5, 99_990]


def test_papers_and_tables_are_decoded(warehouse):
    warehouse.load("pmid,title\n1,Müller\u2019s 5 µM dose\n".encode("cp1252"))
    warehouse.load("gene\tdose\nTP53\t5 µM\n".encode("utf-16"), table="doses")
    assert warehouse.fetch_column("SELECT title FROM publication") == ["Müller\u2019s 5 µM dose"]
    assert warehouse.fetch_rows("FROM my.doses") == [("TP53", "5 µM")]
