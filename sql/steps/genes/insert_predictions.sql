-- Stores one method's predictions for one aspect, from the relations prediction, gene_index and term_index.
INSERT INTO gene_prediction
SELECT $run_id, $method, gene_id, symbol, $taxon_id, term_id, $aspect, score, rank
FROM prediction
JOIN gene_index USING (gene)
JOIN term_index USING (term)
ORDER BY gene, rank;
