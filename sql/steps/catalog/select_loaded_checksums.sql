-- Returns the checksums of the files that are completely loaded.
SELECT sha256 FROM history.release
UNION
SELECT sha256 FROM history.paper_file
UNION
SELECT sha256 FROM history.id_map
UNION
SELECT sha256 FROM history.taxon_file
UNION
SELECT sha256 FROM history.sequence_set
UNION
SELECT sha256 FROM history.snapshot WHERE id_space != 'table' GROUP BY sha256 HAVING count(*) = max(species_in_file)
UNION
SELECT part.sha256
FROM history.snapshot_file AS part
JOIN history.snapshot USING (snapshot_id)
WHERE part.format != 'FASTA'
GROUP BY part.sha256
HAVING count(DISTINCT taxon_id) = max(part.species_in_file);
