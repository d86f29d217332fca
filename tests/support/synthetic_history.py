"""A synthetic species with two snapshots, large enough to train a model."""

import numpy as np

from tests.support.input_builders import build_gaf, build_row
from tests.support.random_ontologies import SyntheticAnnotations

OLD_SNAPSHOT, NEW_SNAPSHOT = "old", "new"


class SyntheticHistory:
    """Each gene has a random subset of its family's terms. The new snapshot adds more of them."""

    def __init__(self, genes=300, seed=0):
        rng, self.ontology = np.random.default_rng(seed), SyntheticAnnotations(terms=60)
        families = [rng.choice(self.ontology.ids[1:], 6, replace=False) for _ in range(8)]
        self.old_rows, self.added_rows = [], []
        for gene in range(genes):
            for term_id in families[gene % len(families)]:
                outcome = rng.choice(["IDA", "IEA", "later", "never"], p=[0.3, 0.1, 0.2, 0.4])
                citation = {"reference": f"PMID:{rng.integers(1, 400)}"}
                if outcome in ("IDA", "IEA"):
                    self.old_rows.append(build_row(f"P{gene}", term_id, str(outcome), **citation))
                if outcome == "IDA" and rng.random() < 0.4:
                    self.old_rows.append(build_row(f"P{gene}", term_id, "IEA"))
                if outcome in ("later", "IEA"):
                    self.added_rows.append(build_row(f"P{gene}", term_id, **citation))

    def build_orthologue_gaf(self, date, fraction=1, taxon="taxon:10090"):
        """Return another species, whose genes have `fraction` of their orthologues' final terms."""
        rng = np.random.default_rng(0)
        rows = [
            build_row(f"O{gene}", term_id, symbol=gene, name=f"protein {gene}", taxon=taxon)
            for _, gene, _, _, term_id, *_ in (
                row.split("\t") for row in self.old_rows + self.added_rows
            )
            if rng.random() < fraction
        ]
        return build_gaf(*rows, date=date)

    def load_old_snapshot(self, warehouse):
        warehouse.load(self.ontology.obo)
        warehouse.load(build_gaf(*self.old_rows, date="2020-01-15"), name=OLD_SNAPSHOT)
        return warehouse

    def load_new_snapshot(self, warehouse):
        warehouse.load(
            build_gaf(*self.old_rows, *self.added_rows, date="2024-01-15"), name=NEW_SNAPSHOT
        )
        return warehouse
