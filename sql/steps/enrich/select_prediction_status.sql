-- is_current is NULL if the species has no predictions.
SELECT
    species,
    row_count = 0 OR (
        snapshot_id IN (SELECT snapshot_id FROM history.snapshot_file WHERE format = 'FASTA')
        AND taxon_id IN (SELECT taxon_id FROM suggesting_run WHERE score_kind = 'transfer probability')
    ) AS uses_predictions,
    (SELECT bool_and(is_current) FROM suggesting_run WHERE taxon_id = $taxon_id) AS is_current
FROM snapshot
WHERE is_present AND taxon_id = $taxon_id;
