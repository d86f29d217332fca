-- The standing decisions that each row of proposed_review would supersede.
SELECT row_index, stored.*
FROM proposed_review AS proposed
JOIN review_status AS stored USING (taxon_id, locus_id, term_id)
WHERE status = 'standing' AND internal.supersedes(proposed, stored)
ORDER BY row_index, stored.review_id;
