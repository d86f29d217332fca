-- Stores the rows of `combined_file` as one snapshot of $taxon_id, and returns its checksum.
SET VARIABLE snapshot_id = (SELECT coalesce(max(snapshot_id), 0) + 1 FROM history.snapshot);

INSERT INTO history.annotation BY NAME
SELECT getvariable('snapshot_id') AS snapshot_id, file AS source_file, earlier_row.* EXCLUDE (snapshot_id, source_file)
FROM history.annotation AS earlier_row
JOIN combined_file ON combined_file.snapshot_id = earlier_row.snapshot_id AND file = coalesce(source_file, file)
UNION ALL BY NAME
SELECT getvariable('snapshot_id') AS snapshot_id, file AS source_file, staged_annotation.* EXCLUDE (taxon_id, sha256)
FROM staged_annotation
JOIN combined_file USING (taxon_id, sha256)
ORDER BY source_file, line, gene_id, written_term_id;

INSERT INTO history.listed_gene BY NAME
SELECT getvariable('snapshot_id') AS snapshot_id, earlier_gene.* EXCLUDE snapshot_id
FROM history.listed_gene AS earlier_gene
JOIN combined_file ON combined_file.snapshot_id = earlier_gene.snapshot_id AND file = source_file
UNION ALL BY NAME
SELECT getvariable('snapshot_id') AS snapshot_id, file AS source_file, staged_gene.* EXCLUDE (taxon_id, sha256)
FROM staged_gene
JOIN combined_file USING (taxon_id, sha256)
ORDER BY source_file, gene_id;

INSERT INTO history.snapshot_file
SELECT getvariable('snapshot_id'), file, format, sha256, species_in_file, coalesce(dated, $stated_date::DATE) FROM combined_file ORDER BY file;

INSERT INTO history.evidence_count
SELECT snapshot_id, evidence, count(*) FROM history.annotation WHERE snapshot_id = getvariable('snapshot_id') GROUP BY ALL;

INSERT INTO history.snapshot
SELECT
    getvariable('snapshot_id'), $name, $taxon_id, $species, 'table', $taken_on, release_at($release),
    any_value(row_count), any_value(gene_count), min(species_in_file),
    string_agg(DISTINCT format, ', ' ORDER BY format),
    string_agg(file, ', ' ORDER BY file),
    if(count(*) = 1, min(sha256), sha256(string_agg(sha256, ' ' ORDER BY sha256))),
    coalesce(min(header), ''), $now, false, 0, 0
FROM combined_file, (
    SELECT count(*) AS row_count, count(DISTINCT gene_id) AS gene_count
    FROM history.annotation
    WHERE snapshot_id = getvariable('snapshot_id')
)
RETURNING sha256;
