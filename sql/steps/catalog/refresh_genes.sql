-- Derives history.gene for the new snapshots or, if $id_maps_changed, for all of them.
DELETE FROM history.mapped_id WHERE $id_maps_changed;
INSERT INTO history.mapped_id FROM internal.derive_mapped_ids() WHERE $id_maps_changed;

DELETE FROM history.gene WHERE $id_maps_changed OR snapshot_id NOT IN (SELECT snapshot_id FROM history.snapshot);
INSERT INTO history.gene
FROM internal.describe_genes((SELECT list(snapshot_id) FROM history.snapshot ANTI JOIN history.gene USING (snapshot_id)));

TRUNCATE history.gene_count;
INSERT INTO history.gene_count FROM internal.count_genes();
