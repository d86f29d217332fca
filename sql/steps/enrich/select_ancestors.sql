-- Returns the staged terms that are tested, descendants first, each with its strict ancestors.
SELECT term_id, list(ancestor_id) FILTER (distance > 0)
FROM term_ancestor_at($as_of)
SEMI JOIN internal.count_term_sizes('term_gene', $min_size::BIGINT, $max_size::BIGINT) USING (term_id)
GROUP BY term_id
ORDER BY count(*) DESC, term_id;
