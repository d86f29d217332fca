CREATE MACRO evidence_in(set_name) AS coalesce(
    (SELECT list(evidence) FROM evidence_set WHERE name = set_name),
    error('No evidence set is named ' || set_name)
);

COMMENT ON MACRO evidence_in IS 'The evidence codes of a set, as a list.';

CREATE MACRO direct_term_at(as_of, evidence_set := 'all', under_release := NULL) AS TABLE
SELECT DISTINCT gene_id, taxon_id, term_id, aspect
FROM annotation_at(as_of, under_release := under_release)
WHERE term_id IS NOT NULL AND NOT is_negated
    AND evidence IN (SELECT unnest(evidence_in(evidence_set)));

COMMENT ON MACRO TABLE direct_term_at IS 'The pairs of gene_term_at before propagation.';

CREATE MACRO gene_term_at(as_of, evidence_set := 'all', under_release := NULL) AS TABLE
WITH propagated_pair AS (
    SELECT DISTINCT taxon_id, gene_id, aspect, ancestor_id AS term_id
    FROM direct_term_at(as_of, evidence_set := evidence_set, under_release := under_release)
    JOIN term_ancestor_at(coalesce(under_release, as_of)) USING (term_id)
)
SELECT gene_id, symbol, taxon_id, term_id, aspect
FROM propagated_pair
JOIN gene_at(as_of) USING (taxon_id, gene_id);

COMMENT ON MACRO TABLE gene_term_at IS
    'The gene_term table for the named snapshot or ''present'', from any evidence set.';

CREATE TABLE gene_term AS FROM gene_term_at('present');

COMMENT ON TABLE gene_term IS
    'One row per gene_id and term that it has, directly or through a more specific term. NOT and ND rows are excluded.';
