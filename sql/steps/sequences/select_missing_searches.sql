-- Returns those of $pairs whose sets are loaded and have not been searched. The largest are first, to balance the workers.
SELECT query_set.sequence_set_id, target_set.sequence_set_id, query_set.sha256, target_set.sha256
FROM history.sequence_set AS query_set, history.sequence_set AS target_set
WHERE list_contains($pairs::INTEGER[][], [query_set.sequence_set_id, target_set.sequence_set_id])
    AND NOT EXISTS (
        FROM history.sequence_search WHERE query_set_id = query_set.sequence_set_id AND target_set_id = target_set.sequence_set_id
    )
ORDER BY query_set.row_count * target_set.row_count DESC, 1, 2;
