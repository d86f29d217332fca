CREATE VIEW snapshot AS
WITH stored_snapshot AS (
    SELECT
        *,
        species_in_file > 1
            AND row_count * 10 < max(row_count) OVER (PARTITION BY taxon_id, id_space) AS is_stray,
        row_count * 10 < sum(row_count) OVER (PARTITION BY sha256) AS is_minor
    FROM history.snapshot
)
SELECT
    stored_snapshot.snapshot_id,
    stored_snapshot.name,
    stored_snapshot.taxon_id,
    stored_snapshot.species,
    stored_snapshot.id_space,
    stored_snapshot.taken_on,
    series.taxon_id IS NOT NULL AND row_number() OVER (
        PARTITION BY stored_snapshot.taxon_id, stored_snapshot.id_space
        ORDER BY stored_snapshot.is_held, stored_snapshot.is_stray, stored_snapshot.taken_on DESC, stored_snapshot.snapshot_id DESC
    ) = 1 AS is_present,
    stored_snapshot.is_held,
    stored_snapshot.is_stray,
    stored_snapshot.is_minor,
    snapshot_release.name AS release,
    stored_snapshot.row_count,
    locus_counts.gene_count,
    stored_snapshot.format,
    stored_snapshot.file,
    stored_snapshot.sha256,
    stored_snapshot.loaded_at,
    locus_counts.rna_count,
    locus_counts.complex_count
FROM stored_snapshot
JOIN history.release AS snapshot_release USING (release_id)
LEFT JOIN history.present_series AS series USING (taxon_id, id_space)
LEFT JOIN history.gene_count AS locus_counts USING (snapshot_id);

COMMENT ON VIEW snapshot IS 'One row per loaded annotation file and species in it.';
COMMENT ON COLUMN snapshot.name IS 'Name of the snapshot, by default SPECIES-YYYY-MM-DD.';
COMMENT ON COLUMN snapshot.is_stray IS
    'Whether it came from a file of several species, with under a tenth of the rows of another snapshot of its series. It is then never the present.';
COMMENT ON COLUMN snapshot.is_minor IS
    'Whether it is under a tenth of its file. Workflows skip the row-loss check and the predictions for such a species.';
COMMENT ON COLUMN snapshot.gene_count IS 'Number of protein-coding genes.';
COMMENT ON COLUMN snapshot.release IS 'The release that the as-of macros use for this snapshot.';

CREATE MACRO snapshots_at(as_of) AS TABLE
SELECT snapshot_id, taxon_id, species
FROM snapshot
WHERE CASE
    WHEN as_of = 'present' THEN is_present
    WHEN as_of IN (SELECT name FROM history.snapshot) THEN name = as_of
    ELSE error('No snapshot is named ' || as_of)
END;

COMMENT ON MACRO TABLE snapshots_at IS
    'The named snapshot or, for ''present'', the present snapshot of each species.';
