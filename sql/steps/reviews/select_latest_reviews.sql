-- The decisions on $paper_id, or all if it is NULL, the latest first.
SELECT
    review_id, status, decision, reason, paper_id, gene_id, symbol, species, term_id, name, evidence, with_from, note,
    reviewer, decided_at, withdrawn_by,
    -- Only the first listed of a write's standing decisions on a paper has their ids.
    CASE WHEN review_id = max(review_id) FILTER (status = 'standing') OVER same_write THEN
        list(review_id) FILTER (status = 'standing') OVER same_write
    END AS write_review_ids
FROM review_status
LEFT JOIN (SELECT taxon_id, species FROM snapshots_at('present')) USING (taxon_id)
LEFT JOIN (SELECT term_id, name FROM term) USING (term_id)
LEFT JOIN (SELECT review_id AS withdrawing_review_id, reviewer AS withdrawn_by FROM review) USING (withdrawing_review_id)
WHERE $paper_id::VARCHAR IS NULL OR paper_id = $paper_id
WINDOW same_write AS (PARTITION BY write_id, paper_id)
ORDER BY review_id DESC;
