CREATE VIEW suggesting_run AS
SELECT
    scope_row.taxon_id,
    scope_row.aspect,
    scope_row.run_id,
    scope_row.method,
    scope_row.snapshot,
    source.is_present AND scope_row.release IN (SELECT name FROM release WHERE is_present)
        AND scope_row.run_id NOT IN (
            SELECT run_id FROM run_input WHERE kind = 'snapshot' AND sha256 NOT IN (SELECT sha256 FROM history.snapshot)
        ) AS is_current,
    scope_row.score_kind,
    scope_row.min_suggestion_score
FROM run_scope AS scope_row
JOIN snapshot AS source ON source.name = scope_row.snapshot
SEMI JOIN history.present_series AS series
    ON series.taxon_id = source.taxon_id AND series.id_space = source.id_space
SEMI JOIN run ON run.run_id = scope_row.run_id AND run.kind = 'predict'
WHERE scope_row.is_default_method
    -- A later FASTA file may give the same ids to other proteins.
    AND source.snapshot_id NOT IN (
        SELECT snapshot_id FROM history.snapshot_file
        WHERE format = 'FASTA' AND sha256 NOT IN (SELECT sha256 FROM history.snapshot_file SEMI JOIN snapshots_at('present') USING (snapshot_id))
    )
-- A later run on an older snapshot does not supersede a run on a newer snapshot.
QUALIFY row_number() OVER (
    PARTITION BY scope_row.taxon_id, scope_row.aspect
    ORDER BY source.is_held, source.is_stray, source.taken_on DESC, source.snapshot_id DESC, scope_row.run_id DESC
) = 1;

COMMENT ON VIEW suggesting_run IS
    'One row per species and aspect: the default-method run that gene_suggestion reads.';
COMMENT ON COLUMN suggesting_run.min_suggestion_score IS 'A prediction with a lower score is no suggestion.';
COMMENT ON COLUMN suggesting_run.is_current IS
    'Whether the run read the snapshot and the release that are the present now, and no snapshot that was removed since.';
