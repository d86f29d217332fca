-- Stores one species of the parsed file as a snapshot.
-- A series that has only sequences is no longer the present.
DELETE FROM history.present_series
WHERE (taxon_id, id_space) IN (SELECT (taxon_id, id_space) FROM history.snapshot GROUP BY taxon_id, id_space HAVING max(row_count) = 0)
    AND taxon_id = $taxon_id AND $id_space != 'predicted';

INSERT INTO history.snapshot
SELECT
    (SELECT coalesce(max(snapshot_id), 0) + 1 FROM history.snapshot),
    $name, $taxon_id, $species, $id_space, $taken_on, release_at($release),
    $row_count, $gene_count, $species_in_file, $format, $file, $sha256, $header, $now,
    false, 0, 0;

INSERT INTO history.annotation BY NAME
SELECT (SELECT max(snapshot_id) FROM history.snapshot) AS snapshot_id, * EXCLUDE (width, id_space, problem)
FROM parsed_row
WHERE problem IS NULL AND list_contains($written_taxon_ids, written_taxon_id);

INSERT INTO history.evidence_count
SELECT (SELECT max(snapshot_id) FROM history.snapshot), evidence, count(*)
FROM parsed_row
WHERE problem IS NULL AND list_contains($written_taxon_ids, written_taxon_id)
GROUP BY evidence;
