CREATE MACRO ruled_out_term_at(as_of, under_release := NULL) AS TABLE
SELECT DISTINCT gene_id, annotated_gene.symbol, taxon_id, descendant.term_id, negation.aspect, annotated_gene.locus_id
FROM annotation_at(as_of, under_release := under_release) AS negation
-- A NOT annotation propagates to the descendants of its term.
JOIN term_ancestor_at(coalesce(under_release, as_of)) AS descendant
    ON descendant.ancestor_id = negation.term_id
JOIN gene_at(as_of) AS annotated_gene USING (taxon_id, gene_id)
WHERE negation.is_negated;

COMMENT ON MACRO TABLE ruled_out_term_at IS 'The ruled_out_term table for the named snapshot.';

CREATE TABLE ruled_out_term AS FROM ruled_out_term_at('present');

COMMENT ON TABLE ruled_out_term IS
    'One row per gene and term that a NOT row of any evidence excludes: the annotated term and its descendants.';
