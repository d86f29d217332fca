SET VARIABLE snapshot_id = (SELECT snapshot_id FROM history.snapshot WHERE name = $name);

DELETE FROM history.annotation WHERE snapshot_id = getvariable('snapshot_id');
DELETE FROM history.evidence_count WHERE snapshot_id = getvariable('snapshot_id');
DELETE FROM history.listed_gene WHERE snapshot_id = getvariable('snapshot_id');
DELETE FROM history.snapshot_file WHERE snapshot_id = getvariable('snapshot_id');
DELETE FROM history.snapshot WHERE name = $name;
DELETE FROM history.reference_species WHERE taxon_id NOT IN (SELECT taxon_id FROM history.snapshot);
