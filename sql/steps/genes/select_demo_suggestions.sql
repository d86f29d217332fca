-- The top-ranked BP suggestion that no existing row implies, for a few well-known fly genes.
SELECT symbol, aspect, term_id, score, name
FROM gene_suggestion
WHERE symbol IN ('Egfr', 'N', 'dpp', 'hh', 'p53', 'per', 'wg') AND aspect = 'BP' AND NOT is_implied
QUALIFY rank = min(rank) OVER (PARTITION BY gene_id)
ORDER BY lower(symbol), gene_id;
