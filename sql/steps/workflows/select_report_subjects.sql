-- A species' latest prediction, and its newest snapshot, held or not, with the one before.
SELECT
    (SELECT max(run_id) FROM run_scope JOIN run USING (run_id) WHERE kind = 'predict' AND taxon_id = snapshot.taxon_id),
    (SELECT any_value(previous) FROM snapshot_loss WHERE snapshot_loss.snapshot = snapshot.name),
    name
FROM snapshot
SEMI JOIN history.present_series USING (taxon_id, id_space)
WHERE species = $species AND NOT is_stray
ORDER BY taken_on DESC, snapshot_id DESC
LIMIT 1;
