"""Reference results from goatools over is_a and part_of; as a script, the load benchmark's peer."""

import sys

from goatools.anno.gaf_reader import GafReader
from goatools.anno.update_association import update_association
from goatools.obo_parser import GODag


def load_and_propagate(obo_path, gaf_path):
    """Return the ontology, and for each aspect the propagated terms of each accession."""
    dag = GODag(str(obo_path), optional_attrs={"relationship"}, prt=None)
    reader = GafReader(str(gaf_path), godag=dag, prt=None)
    terms = {aspect: reader.get_id2gos(aspect, prt=None) for aspect in ("BP", "MF", "CC")}
    for terms_by_gene in terms.values():
        update_association(terms_by_gene, dag, {"part_of"}, prt=None)
    return dag, terms


if __name__ == "__main__":
    load_and_propagate(*sys.argv[1:])
