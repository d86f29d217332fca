"""Builders for synthetic proteins and FASTA files. Equal arguments give equal results."""

import random
import textwrap

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def build_protein(family, variant=None, *, identity=0.8, length=200):
    """Return the ancestor of `family`, or its `variant`, which has `identity` to the ancestor.

    DIAMOND finds the variants of one family with the defaults, and none of another family.
    """
    residues = random.Random(f"family {family}").choices(AMINO_ACIDS, k=length)
    if variant is not None:
        generator = random.Random(f"family {family} variant {variant}")
        for index in generator.sample(range(length), round((1 - identity) * length)):
            residues[index] = generator.choice(AMINO_ACIDS.replace(residues[index], ""))
    return "".join(residues)


def build_uniprot_header(accession, symbol=None, taxon_id=9606):
    fields = [f"sp|{accession}|{accession}_TEST Protein {accession}"]
    fields += [f"OX={taxon_id}"] if taxon_id else []
    fields += [f"GN={symbol}"] if symbol else []
    return " ".join([*fields, "PE=1 SV=1"])


def build_fasta(residues_by_header):
    return "".join(
        f">{header}\n{textwrap.fill(residues, 60)}\n"
        for header, residues in residues_by_header.items()
    )


def build_proteome(families_by_accession, taxon_id=9606):
    """Return UniProt FASTA in which each accession is a different variant of its family."""
    return build_fasta(
        {
            build_uniprot_header(accession, taxon_id=taxon_id): build_protein(family, accession)
            for accession, family in families_by_accession.items()
        }
    )
