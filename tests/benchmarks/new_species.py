"""Times a proteome from FASTA to predictions: python -m tests.benchmarks.new_species WAREHOUSE

The proteins are fly's, without names. Beyond 20,000 they are copies with 10% of the residues
replaced. WAREHOUSE has the references, is created if it is absent, and is not changed.
"""

import argparse
import gzip
import logging
import resource
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np

import gowh
from gowh.warehouse.log import log
from tests.benchmarks.ranker import load_files
from tests.benchmarks.timing import DATA_DIRECTORY
from tests.support.sequence_builders import AMINO_ACIDS

REFERENCE_PATTERNS = (
    "ontology/go-basic_2026-07-*",
    *(f"annotations/{name}*" for name in ("HUMAN", "ARATH", "YEAST", "goa_mouse_2019")),
    *(f"sequences/{name}*" for name in ("human", "mouse", "arabidopsis", "yeast")),
    "taxon_constraints/*",
)
PROTEOME_SIZE, SUBSTITUTION_RATE = 20_000, 0.1


def write_proteome(path, protein_count):
    records = gzip.decompress((DATA_DIRECTORY / "sequences" / "fly.fasta.gz").read_bytes())
    proteins = [b"".join(record.split(b"\n")[1:]) for record in records.split(b"\n>")]
    rng, alphabet = np.random.default_rng(0), np.frombuffer(AMINO_ACIDS.encode(), np.uint8)
    with path.open("wb") as output:
        for index in range(protein_count):
            residues = np.frombuffer(proteins[index % PROTEOME_SIZE], np.uint8)
            if index >= PROTEOME_SIZE:
                is_replaced = rng.random(len(residues)) < SUBSTITUTION_RATE
                residues = np.where(is_replaced, rng.choice(alphabet, len(residues)), residues)
            output.write(b">p%d\n%s\n" % (index, residues.tobytes()))


def measure_pipeline(references, protein_count):
    with tempfile.TemporaryDirectory() as directory:
        db, fasta = shutil.copy(references, directory), Path(directory, "proteins.fasta")
        write_proteome(fasta, protein_count)
        logging.basicConfig(format="%(asctime)s %(message)s")
        log.setLevel(logging.INFO)
        started_at = time.perf_counter()
        gowh.load(fasta, taxon="insect", db=db)
        print(gowh.predict(species="insect", db=db).summary)
        print(f"{protein_count:,} proteins: {time.perf_counter() - started_at:.0f} s")
    # A child's peak RSS starts at its parent's, so DIAMOND's is an upper bound.
    for name, target in ("gowh", resource.RUSAGE_SELF), ("DIAMOND", resource.RUSAGE_CHILDREN):
        usage = resource.getrusage(target)
        seconds = usage.ru_utime + usage.ru_stime
        print(f"{name}: {seconds:.0f} CPU seconds, {usage.ru_maxrss / 1e6:.2f} GB peak RSS")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("warehouse", type=Path)
    parser.add_argument("--proteins", type=int, default=PROTEOME_SIZE)
    arguments = parser.parse_args()
    if not arguments.warehouse.exists():
        load_files(arguments.warehouse, REFERENCE_PATTERNS)
    measure_pipeline(arguments.warehouse, arguments.proteins)
