"""Gene names, abbreviations and sentences in a paper's text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gowh.warehouse.papers.methods.knowledge_base import Paper
from gowh.warehouse.papers.worklist.gene_names import GeneDictionary
from gowh.warehouse.papers.worklist.mentions import MentionFinder
from gowh.warehouse.papers.worklist.sentences import split_sentences

HUMAN, ARABIDOPSIS, YEAST = range(3)
# The species, symbol, synonyms and full name.
GENES = (
    (HUMAN, "PLAU", "", "Urokinase-type plasminogen activator"),
    (HUMAN, "PRAP1", "UPA", "Proline-rich acidic protein 1"),
    (HUMAN, "PBRM1", "BAF180|PB1", "Protein polybromo-1"),
    (HUMAN, "OSM", "", "Oncostatin-M"),
    (HUMAN, "IL6", "", "Interleukin-6"),
    (HUMAN, "PRKCA", "", "Protein kinase C alpha"),
    (HUMAN, "WAS", "", "Wiskott-Aldrich syndrome protein"),
    (HUMAN, "SET", "", "Protein SET"),
    (HUMAN, "SQSTM1", "", "Ubiquitin-binding protein p62"),
    (HUMAN, "TERT", "", "Telomerase reverse transcriptase"),
    (ARABIDOPSIS, "KINUA", "PAK", "Kinesin-like protein KIN-UA"),
    (ARABIDOPSIS, "PIN1", "At1g73590", "Auxin efflux carrier component 1"),
    (ARABIDOPSIS, "SULTR3;1", "", "Sulfate transporter 3.1"),
    (ARABIDOPSIS, "PIN11", "", ""),
    (YEAST, "CDC28", "", ""),
)
SPECIES, SYMBOLS, SYNONYMS, FULL_NAMES = zip(*GENES, strict=True)
FINDER = MentionFinder(
    GeneDictionary(SPECIES, SYMBOLS, SYNONYMS, FULL_NAMES), SPECIES, [["h"], ["At"], ["Sc"]]
)


@pytest.mark.parametrize(
    ("text", "expected_symbols"),
    [
        ("IL-6, IL6, Il6 and interleukin 6", ["IL6"] * 4),
        ("Protein kinase C\N{GREEK SMALL LETTER ALPHA} is active", ["PRKCA"]),
        ("Urokinase-type plasminogen activator (uPA) binds. uPA is secreted.", ["PLAU"] * 3),
        ("uPA (urokinase-type plasminogen activator) binds", ["PLAU"] * 2),
        ("UPA is secreted", ["PRAP1"]),
        ("The PB1 domain of p62", ["SQSTM1"]),
        ("PB1 binds chromatin, as polybromo 1 does", ["PBRM1"] * 2),
        ("The osm-3 mutant and PAK-2", []),
        ("OSM-dependent growth", ["OSM"]),
        ("It was set. Was it?", []),
        ("WAS and SET", ["WAS", "SET"]),
        ("AtPIN1, At1g73590, OsPIN1 and hPIN1", ["PIN1"] * 2),
        ("hTERT, Cdc28p and SULTR3;1", ["TERT", "CDC28", "SULTR3;1"]),
        ("The allele pin1-1 and AtPIN11-GFP", ["PIN1", "PIN11"]),
        ("PIN1-GFP and PLAU/IL6", ["PIN1", "PLAU", "IL6"]),
    ],
)
def test_text_names_expected_genes(text, expected_symbols):
    assert [SYMBOLS[each.name.gene] for each in FINDER.find_mentions([text])] == expected_symbols


def test_name_of_many_genes_identifies_none():
    symbols = [f"G{number}" for number in range(6)]
    dictionary = GeneDictionary([0] * 6, symbols, [""] * 6, ["Uncharacterized enzyme"] * 6)
    finder = MentionFinder(dictionary, [0] * 6, [[]])
    assert [each.text for each in finder.find_mentions(["G2 is an uncharacterized enzyme"])] == [
        "G2"
    ]


def test_sentences_do_not_end_at_initials_or_abbreviations():
    abstract = "We grew A. thaliana (Smith et al. 2001) at pH 5.5. p53 rose, e.g. Twice. Why?"
    assert split_sentences(Paper(title="A title", abstract=abstract)) == [
        "A title",
        "We grew A. thaliana (Smith et al. 2001) at pH 5.5.",
        "p53 rose, e.g. Twice.",
        "Why?",
    ]


@given(st.lists(st.sampled_from([*"() -.;İß\n", "IL", "6", "uPA", "PIN1", "At", "a"])).map("".join))
def test_mention_offsets_are_valid_for_any_text(text):
    sentences = ["IL6 binds", text]
    mentions = FINDER.find_mentions(sentences)
    assert mentions
    for mention in mentions:
        assert " ".join(sentences)[mention.start : mention.end] == mention.text
        assert mention.text in sentences[mention.sentence_index]
