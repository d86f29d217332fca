"""Builds a GAF many times the size of a real one, to measure how time and memory scale."""

import gzip
import random
from pathlib import Path


def write_scaled_gaf(source_gaf, target, copy_count=10):
    """Copy a gzipped GAF's genes under new names. Each copy omits a random 20% of the rows.

    Each copy has distinct references and with/from ids, so that rows per paper do not increase.
    """
    with gzip.open(source_gaf, "rt") as source:
        lines = source.readlines()
    rows = [line.split("\t") for line in lines if not line.startswith("!")]
    rng = random.Random(0)
    with Path(target).open("w") as output:
        output.writelines(line for line in lines if line.startswith("!"))
        for copy_number in range(1, copy_count + 1):
            for db, gene, symbol, qualifier, term, reference, evidence, with_from, *tail in rows:
                if rng.random() < 0.8:
                    names = f"C{copy_number}{gene}", f"{symbol}-{copy_number}"
                    new_reference = reference.replace("PMID:", f"PMID:{copy_number}")
                    new_with_from = with_from.replace(f"{db}:", f"{db}:C{copy_number}")
                    fields = db, *names, qualifier, term, new_reference, evidence, new_with_from
                    output.write("\t".join([*fields, *tail]))
