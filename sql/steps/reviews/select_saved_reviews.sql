SELECT
    review_id, decision, gene_id, symbol, written_term_id AS term_id, reference, evidence, reviewer,
    paper_id, reason, undone_review_id, is_new
FROM review
JOIN (
    SELECT unnest($new_ids::INTEGER[]) AS review_id, true AS is_new
    UNION ALL
    SELECT unnest($repeated_ids::INTEGER[]), false
) USING (review_id)
ORDER BY review_id;
