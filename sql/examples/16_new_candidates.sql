-- Which genes have the highest predicted scores for wing development?
SELECT symbol, suggestion.name, score
FROM gene_suggestion AS suggestion
SEMI JOIN descendants_of('wing disc development') USING (term_id)
WHERE NOT is_implied
ORDER BY score DESC
LIMIT 10;
