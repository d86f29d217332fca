-- Each row of proposed_review that disagrees with another, so that their order would decide the result.
SELECT proposed.row_index, min(other.row_index)
FROM proposed_review AS proposed
JOIN proposed_review AS other USING (taxon_id, locus_id, term_id)
WHERE (internal.supersedes(proposed, other) OR internal.supersedes(other, proposed))
    AND (
        proposed.decision != other.decision OR proposed.reason != other.reason OR proposed.with_from IS DISTINCT FROM other.with_from
        OR (proposed.decision = 'accept' AND proposed.paper_id != other.paper_id)
    )
GROUP BY ALL
ORDER BY ALL;
