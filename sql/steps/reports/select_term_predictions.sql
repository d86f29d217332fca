SELECT symbol, gene_id, gene_name, species, score, score_kind, aspect, run_id
FROM candidates_for($term_id)
JOIN (SELECT taxon_id, gene_id, gene_name, species FROM gene) USING (taxon_id, gene_id)
WHERE NOT is_implied
-- Scores of different species are not comparable, so the rows are interleaved by rank.
ORDER BY row_number() OVER (PARTITION BY taxon_id ORDER BY rank), species;
