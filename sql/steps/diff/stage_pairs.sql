CREATE OR REPLACE TEMP TABLE query_gene AS
SELECT locus_id
FROM (
    SELECT gene_id, symbol, coalesce(new_locus_id, locus_id) AS locus_id FROM match_loci($old, $new)
    UNION ALL
    SELECT gene_id, symbol, locus_id FROM gene_at($new)
)
WHERE $gene::VARCHAR IN (symbol, gene_id, regexp_replace(gene_id, '^[^:]*:', ''));

CREATE OR REPLACE TEMP TABLE pair_change AS
FROM gene_term_diff($old, $new, evidence_set := $evidence)
WHERE ($gene::VARCHAR IS NULL OR gene_id IN (FROM query_gene))
    AND ($term::VARCHAR IS NULL OR term_id = $term);

SELECT format(
    '{} and {} are in different id spaces, so genes are matched by locus tag, id map or symbol. The pairs of a gene '
    || 'without a match have the cause "id space".', $old::VARCHAR, $new::VARCHAR
)
WHERE is_id_switch($old, $new)
UNION ALL
SELECT format('Neither snapshot has a gene with the symbol or id {}; case counts.', $gene::VARCHAR)
WHERE $gene IS NOT NULL AND NOT EXISTS (FROM query_gene);
