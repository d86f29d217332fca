SELECT gene, term
FROM masked_test($split_id, $missing)
JOIN gene_index USING (gene_id)
JOIN term_index USING (term_id);
