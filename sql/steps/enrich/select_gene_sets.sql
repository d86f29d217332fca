-- Returns the background genes, the tested terms, and their pairs by index.
CREATE TEMP TABLE indexed_gene AS SELECT (row_number() OVER (ORDER BY gene_id) - 1)::INTEGER AS gene, * FROM background_gene;

CREATE TEMP TABLE indexed_term AS
SELECT (row_number() OVER (ORDER BY term_id) - 1)::INTEGER AS term, term_id, name, aspect
FROM internal.count_term_sizes('term_gene', $min_size::BIGINT, $max_size::BIGINT)
JOIN term_name USING (term_id);

SELECT gene_id, symbol FROM indexed_gene ORDER BY gene;

SELECT term_id, name, aspect FROM indexed_term ORDER BY term;

SELECT term, gene, is_predicted FROM term_gene JOIN indexed_term USING (term_id) JOIN indexed_gene USING (gene_id);
