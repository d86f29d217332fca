CREATE MACRO internal.confident_prediction(min_score) AS TABLE
SELECT gene_id, symbol, taxon_id, term_id, aspect, score, score_kind, run_id, method
FROM internal.usable_prediction('gene', 0, min_score := min_score);

COMMENT ON MACRO TABLE internal.confident_prediction IS 'The usable predictions that reach min_score.';

CREATE MACRO predicted_annotation(min_score) AS TABLE
WITH prediction AS MATERIALIZED (
    FROM internal.confident_prediction(min_score)
)
SELECT prediction.*, name
FROM prediction
JOIN term USING (term_id)
ANTI JOIN (
    SELECT DISTINCT taxon_id, gene_id, ancestor_id AS term_id FROM prediction JOIN term_ancestor USING (term_id) WHERE distance > 0
) USING (taxon_id, gene_id, term_id)
-- GO's rules forbid electronic annotations to the roots, binding and protein binding.
WHERE term_id IN (SELECT term_id FROM term_ancestor WHERE distance = 1) AND term_id NOT IN ('GO:0005488', 'GO:0005515');

COMMENT ON MACRO TABLE predicted_annotation IS
    'One row per gene and most specific term that the current run of learned predicts with at least min_score.';

CREATE MACRO internal.predicted_term(min_score) AS TABLE
-- A gene that has only a root is not annotated.
WITH term_prediction AS MATERIALIZED (
    FROM internal.confident_prediction(min_score) SEMI JOIN (FROM term_ancestor WHERE distance = 1) USING (term_id)
)
SELECT gene_id, symbol, taxon_id, ancestor_id AS term_id, aspect, max(score) AS score
FROM term_prediction
JOIN term_ancestor USING (term_id)
GROUP BY ALL;

COMMENT ON MACRO TABLE internal.predicted_term IS 'internal.confident_prediction after propagation.';

CREATE MACRO extended_gene_term(min_score, evidence_set := 'all') AS TABLE
WITH annotated_term AS MATERIALIZED (
    FROM locus_term_at('present', evidence_set := evidence_set)
)
SELECT *, false AS is_predicted, NULL::FLOAT AS score FROM annotated_term
UNION ALL BY NAME
SELECT *, true AS is_predicted FROM internal.predicted_term(min_score) ANTI JOIN annotated_term USING (taxon_id, gene_id, term_id);

COMMENT ON MACRO TABLE extended_gene_term IS
    'locus_term, and the further terms that the current run of learned predicts with at least min_score. is_predicted marks those.';
