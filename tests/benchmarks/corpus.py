"""Builds a corpus of GOTA's size from real sentences. It is valid for timing only."""

import gzip
import json
import random
import re

KB_SIZE, QUERY_COUNT = 100_402, 15_000
EXPERIMENTAL_CODES = {"EXP", "IDA", "IPI", "IMP", "IGI", "IEP"}


def read_lines(path):
    with gzip.open(path, "rt") as lines:
        return list(lines)


def generate_papers(literature_directory, count):
    """Return `count` papers of realistic length, from PMID 1. As in GOTA, 40% have references."""
    abstracts, title_records = (
        list(map(json.loads, read_lines(literature_directory / f"{name}.jsonl.gz")))
        for name in ("publications", "titles_only")
    )
    split_abstracts = [re.split(r"(?<=\.) (?=[A-Z])", paper["abstract"]) for paper in abstracts]
    sentences = [sentence for abstract in split_abstracts for sentence in abstract]
    rng = random.Random(0)
    return [
        {
            "pmid": pmid,
            "title": rng.choice(title_records)["title"],
            "abstract": " ".join(rng.choices(sentences, k=len(rng.choice(split_abstracts)))),
            "year": rng.randint(1985, 2014),
            "authors": rng.choice(title_records)["authors"],
            "references": rng.sample(range(1, 3 * count), 35) if rng.random() < 0.4 else [],
        }
        for pmid in range(1, count + 1)
    ]


def build_gaf(gaf_path):
    """Assign random experimental rows of `gaf_path` to each of the first KB_SIZE papers."""
    rows = (line.split("\t") for line in read_lines(gaf_path) if line[0] != "!")
    experimental_rows = [row for row in rows if row[6] in EXPERIMENTAL_CODES and not row[3]]
    rng = random.Random(0)
    lines = (
        "\t".join([*row[:5], f"PMID:{pmid}", *row[6:]])
        for pmid in range(1, KB_SIZE + 1)
        for row in rng.choices(experimental_rows, k=rng.randint(1, 5))
    )
    return "!gaf-version: 2.1\n!Generated: 2019-01-14\n" + "".join(lines)


def build_baseline_xml(formats_directory, count):
    """Return PubMed XML with `count` records, by repeating those of a real baseline file."""
    text = "".join(
        line for path in formats_directory.glob("pubmed21n*") for line in read_lines(path)
    )
    records = re.findall(r"<PubmedArticle>.*?</PubmedArticle>", text, re.DOTALL)
    renumbered = (
        re.sub(r"(?<=>)\d+(?=</PMID>)", str(pmid), records[pmid % len(records)], count=1)
        for pmid in range(1, count + 1)
    )
    return f"<PubmedArticleSet>\n{chr(10).join(renumbered)}\n</PubmedArticleSet>\n"
