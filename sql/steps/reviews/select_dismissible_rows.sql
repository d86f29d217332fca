-- The worklist's rows of $paper_ids, and those that are dismissed already.
SELECT paper_id, taxon_id, species, gene_id, gene_id AS locus_id, symbol, term_id, is_dismissed
FROM (
    SELECT paper_id, taxon_id, gene_id, symbol, term_id, false AS is_dismissed FROM worklist
    UNION ALL
    SELECT paper_id, taxon_id, locus_id, symbol, term_id, true FROM review_status WHERE status = 'standing' AND decision = 'dismiss'
)
JOIN (SELECT taxon_id, species FROM snapshots_at('present')) USING (taxon_id)
WHERE paper_id IN (SELECT unnest($paper_ids::VARCHAR[]))
ORDER BY ALL;
