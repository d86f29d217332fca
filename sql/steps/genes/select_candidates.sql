-- The $top genes of $taxon_id for $term_id or, if that is NULL, the best rows of its shortlist, one for each gene.
CREATE OR REPLACE TEMP TABLE top_candidate AS
WITH candidate AS (
    FROM (FROM candidates_for($term_id::VARCHAR) WHERE $term_id::VARCHAR IS NOT NULL)
    UNION ALL BY NAME
    FROM (FROM gene_shortlist WHERE $term_id::VARCHAR IS NULL AND list_contains($aspects, aspect))
)
SELECT * EXCLUDE (rank, name)
FROM candidate
WHERE taxon_id = $taxon_id AND NOT ($novel AND is_implied)
QUALIFY row_number() OVER (PARTITION BY gene_id ORDER BY score DESC, term_id) = 1
ORDER BY score DESC, gene_id
LIMIT $top;

SELECT
    row_number() OVER (ORDER BY score DESC, gene_id) AS rank,
    gene_id, symbol, top_candidate.aspect, term_id, name, score, is_implied, reasons, score_kind
FROM top_candidate
JOIN term USING (term_id)
JOIN internal.summarise_reasons('top_candidate') USING (taxon_id, gene_id, term_id)
ORDER BY rank;
