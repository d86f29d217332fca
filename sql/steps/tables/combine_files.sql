-- Lists the staged files of $taxon_id and the earlier files $kept_files in `combined_file`.
-- Returns the species, the newest date, whether a file is undated, the oldest GO release that a new file names,
-- whether these are the files of the earlier snapshot, and an id that two FASTA files give to different proteins.
CREATE OR REPLACE TEMP TABLE combined_file AS
FROM earlier_file WHERE list_contains($kept_files::VARCHAR[], file)
UNION ALL BY NAME
FROM staged_file WHERE taxon_id = $taxon_id;

UPDATE combined_file SET file = file || ' (' || sha256[:6] || ')'
WHERE snapshot_id IS NULL AND file IN (SELECT file FROM combined_file GROUP BY file HAVING count(*) > 1);

SELECT
    coalesce((SELECT species FROM species WHERE taxon_id = $taxon_id), 'taxon-' || $taxon_id),
    max(dated),
    bool_or(dated IS NULL),
    min(release_date),
    list_sort(list(sha256)) = (SELECT list_sort(list(sha256)) FROM earlier_file),
    (
        SELECT sequence_id
        FROM history.sequence
        SEMI JOIN (FROM history.sequence_set SEMI JOIN combined_file USING (sha256)) USING (sequence_set_id)
        GROUP BY sequence_id
        HAVING min(hash(residues)) != max(hash(residues))
        ORDER BY sequence_id
        LIMIT 1
    )
FROM combined_file;
