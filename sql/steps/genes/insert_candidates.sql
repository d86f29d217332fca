-- Stores each term's candidate genes, from the relations candidate, gene_index and term_index.
INSERT INTO internal.term_candidate
SELECT $run_id, $taxon_id, $aspect, term_id, gene_id, score
FROM candidate
JOIN gene_index USING (gene)
JOIN term_index USING (term)
ORDER BY term, gene;
