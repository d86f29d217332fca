-- The gene's direct terms that the first snapshot of its series did not imply.
SELECT term_id FROM snapshot_term WHERE NOT is_negated
EXCEPT
SELECT ancestor_id FROM snapshot_term JOIN term_ancestor USING (term_id) WHERE position = 1 AND NOT is_negated;
