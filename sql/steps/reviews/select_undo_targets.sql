-- The decisions that each undo reverts. The three parameters are lists with one item per undo.
WITH undo_request AS (
    SELECT unnest($input_indices::INTEGER[]) AS input_index, unnest($review_ids::INTEGER[]) AS review_id, unnest($reviewers::VARCHAR[]) AS reviewer
),
stored AS MATERIALIZED (FROM review_status),
latest_write AS (
    SELECT reviewer, max(write_id) AS write_id FROM stored WHERE status = 'standing' GROUP BY ALL
),
named_review AS (
    SELECT input_index, review_id, write_id, accept_review_id FROM undo_request JOIN stored USING (review_id)
    UNION ALL
    SELECT input_index, stored.review_id, write_id, accept_review_id
    FROM undo_request
    JOIN latest_write USING (reviewer)
    JOIN stored USING (reviewer, write_id)
    WHERE undo_request.review_id IS NULL AND status != 'undone'
),
-- An accept and the dismissals that it replaces are reverted together, unless the accept is of an earlier write.
root_review AS (
    SELECT input_index, CASE WHEN accept_review_id >= write_id THEN accept_review_id ELSE review_id END AS review_id
    FROM named_review
),
target AS (
    FROM root_review
    UNION
    SELECT input_index, stored.review_id
    FROM root_review
    JOIN stored ON stored.accept_review_id = root_review.review_id
    WHERE status != 'undone'
)
FROM target JOIN stored USING (review_id) ORDER BY review_id, input_index;
