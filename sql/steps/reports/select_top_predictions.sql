-- Each gene's most informative prediction that no annotation implies, in each aspect.
WITH informative_prediction AS (
    SELECT
        method, taxon_id, aspect, gene_id, symbol, term_id, score,
        score * log2((scope_row.gene_count + 1) / (coalesce(term_total.gene_count, 0) + 1)) AS expected_bits,
        snapshot, score_kind
    FROM gene_prediction
    JOIN run_scope AS scope_row USING (run_id, method, taxon_id, aspect)
    LEFT JOIN internal.term_gene_count AS term_total USING (taxon_id, term_id)
    ANTI JOIN locus_term USING (taxon_id, gene_id, term_id)
    WHERE run_id = $run_id AND is_general IS NOT true AND term_id NOT IN (FROM barred_term)
    QUALIFY row_number() OVER (PARTITION BY method, taxon_id, aspect, gene_id ORDER BY expected_bits DESC, term_id) = 1
)
SELECT symbol, gene_id, species, term.name, term_id, prediction.aspect, score, score_kind, method
FROM informative_prediction AS prediction
JOIN history.snapshot ON snapshot.name = prediction.snapshot
LEFT JOIN term USING (term_id)
-- Scores are comparable only within a method, species and aspect, so the rows are interleaved by rank.
ORDER BY
    row_number() OVER (PARTITION BY method, species, prediction.aspect ORDER BY expected_bits DESC, gene_id),
    method, species, list_position(['BP', 'MF', 'CC'], prediction.aspect);
