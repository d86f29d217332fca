-- The time split from $old to $new, with the indices of the relations gene_index and term_index.
-- Returns the gained pairs, the pairs that $old implies, the terms' weights, and the gains of each aspect and gene.

-- $old is propagated once, for both the weights and the gains.
CREATE TEMP TABLE old_pair AS FROM backtest_past($old);

CREATE TEMP TABLE accretion AS FROM accretion_of('old_pair', $old);

CREATE TEMP TABLE gained_pair AS
FROM gains_over('old_pair', $old, $new, until := $until::DATE) JOIN accretion USING (term_id, aspect) WHERE is_scored;

SELECT gene, term FROM gained_pair JOIN gene_index USING (gene_id) JOIN term_index USING (term_id);

SELECT gene, term FROM old_pair JOIN gene_index USING (gene_id) JOIN term_index USING (term_id);

SELECT bits::DOUBLE AS bits FROM term_index JOIN accretion USING (term_id, aspect) ORDER BY term;

WITH retained_gene AS (
    SELECT gene_id FROM internal.backtest_gene($old, $new) WHERE new_locus_id IS NOT NULL
)
SELECT
    aspect,
    gene,
    gene_id IN (FROM retained_gene) AS is_in_both,
    coalesce(any_value(knowledge), '') AS knowledge,
    count(term_id) AS true_count,
    coalesce(sum(bits ORDER BY bits), 0) AS true_bits
FROM gene_index
CROSS JOIN (SELECT DISTINCT aspect FROM term_index)
LEFT JOIN gained_pair USING (aspect, gene_id)
GROUP BY aspect, gene, gene_id
ORDER BY aspect, gene;
