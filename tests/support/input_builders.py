"""A minimal ontology and builders for input files.

C is_a B is_a A is_a R, D part_of B and E is_a A are processes; F is_a M are functions.
"""

R, A, B, C, D, E, M, F, X, Y, U, V, N = (f"GO:{number:07}" for number in range(1, 14))

NAMESPACES = {"BP": "biological_process", "MF": "molecular_function", "CC": "cellular_component"}


def build_term(term_id, *tags, name=None, aspect="BP"):
    required_lines = ["[Term]", f"id: {term_id}", f"name: {name or 'term ' + term_id}"]
    return "\n".join([*required_lines, f"namespace: {NAMESPACES[aspect]}", *tags]) + "\n"


def build_obsolete_term(term_id, *tags):
    return build_term(term_id, "is_obsolete: true", *tags)


TERMS = {
    R: build_term(R),
    A: build_term(A, f"is_a: {R}"),
    B: build_term(B, f"is_a: {A}"),
    C: build_term(C, f"is_a: {B}"),
    D: build_term(D, f"relationship: part_of {B}"),
    E: build_term(E, f"is_a: {A}"),
    M: build_term(M, aspect="MF"),
    F: build_term(F, f"is_a: {M}", aspect="MF"),
}


def build_obo(*stanzas, date="2020-01-01", base=TERMS, header=""):
    """Return the OBO text of `base` and `stanzas`. A stanza replaces one with the same id."""
    terms = base | {stanza.split("\n")[1].removeprefix("id: "): stanza for stanza in stanzas}
    version = f"data-version: releases/{date}\n" if date else ""
    return "\n".join([f"format-version: 1.2\n{version}{header}", *terms.values()])


def build_row(gene, term_id, evidence="IDA", qualifier="", **columns):
    defaults = {
        "db": "UniProtKB",
        "id": gene,
        "symbol": gene.lower(),
        "qualifier": qualifier,
        "term": term_id,
        "reference": "PMID:1",
        "evidence": evidence,
        "with_from": "",
        "aspect": "P",
        "name": f"protein {gene}",
        "synonyms": "",
        "type": "protein",
        "taxon": "taxon:9606",
        "date": "20190601",
        "assigned_by": "UniProt",
        "extension": "",
        "form": "",
    }
    assert columns.keys() <= defaults.keys()
    return "\t".join((defaults | columns).values())


def build_padding_rows(count, term_id=E):
    return [build_row(f"FILL{number}", term_id) for number in range(count)]


def build_gaf(*rows, date="2020-01-15", header=""):
    preamble = f"!gaf-version: 2.2\n!date-generated: {date}\n{header}"
    return preamble + "".join(f"{row}\n" for row in rows)
