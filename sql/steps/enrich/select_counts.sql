-- Tests the staged lists. To save time, gene_ids is returned only where it is read: for the first $grouped_count terms of a list,
-- and for those up to $max_fdr.
SELECT
    * EXCLUDE gene_ids,
    CASE WHEN fdr <= $max_fdr OR row_number() OVER (PARTITION BY list_name ORDER BY p_value, term_id) <= $grouped_count THEN gene_ids END AS gene_ids
FROM internal.count_terms('term_gene', 'listed_gene', 'background_gene', $has_background, $min_size::BIGINT, $max_size::BIGINT)
JOIN term_name USING (term_id)
ORDER BY list_name, p_value, term_id;
