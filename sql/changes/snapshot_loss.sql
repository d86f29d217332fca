CREATE VIEW snapshot_loss AS
WITH snapshot_pair AS (
    SELECT
        new.name AS snapshot, new.snapshot_id, old.name AS previous, old.snapshot_id AS previous_id,
        old.row_count AS previous_total,
        -- The limits are constant for three months, and then increase linearly.
        greatest(new.taken_on - old.taken_on - 92, 0) / 365.25 AS elapsed_years
    FROM snapshot AS new
    JOIN snapshot AS old USING (taxon_id, id_space)
    WHERE (old.taken_on, old.snapshot_id) < (new.taken_on, new.snapshot_id)
        AND NOT (old.is_held OR old.is_stray)
    QUALIFY row_number() OVER (PARTITION BY new.name ORDER BY old.taken_on DESC, old.snapshot_id DESC) = 1
),
evidence_total AS (
    SELECT
        snapshot_id, coalesce(evidence, 'all') AS evidence, sum(counts.row_count)::BIGINT AS row_count,
        coalesce(sum(counts.row_count) FILTER (counts.evidence != 'IEA'), 0) AS curated_count,
        any_value(gene_count) AS object_count
    FROM history.evidence_count AS counts
    JOIN history.snapshot USING (snapshot_id)
    GROUP BY snapshot_id, ROLLUP (evidence)
),
comparison AS (
    SELECT
        snapshot_pair.*,
        old.evidence,
        old.row_count AS previous_row_count,
        coalesce(new.row_count, 0) AS new_row_count,
        old.row_count - new_row_count AS lost_count,
        old.curated_count AS previous_curated_count,
        old.curated_count - new.curated_count AS lost_curated_count,
        old.object_count AS previous_object_count,
        old.object_count - new.object_count AS lost_object_count
    FROM snapshot_pair
    JOIN evidence_total AS old ON old.snapshot_id = snapshot_pair.previous_id
    LEFT JOIN evidence_total AS new ON new.snapshot_id = snapshot_pair.snapshot_id AND new.evidence = old.evidence
)
SELECT
    snapshot,
    previous,
    evidence,
    previous_row_count,
    new_row_count AS row_count,
    CASE
        -- A missing source removes most rows of an evidence code. Valid IEA counts vary by over 50%.
        WHEN evidence != 'all' THEN
            lost_count > previous_row_count * CASE evidence WHEN 'IEA' THEN 0.9 ELSE least(0.5 + 0.5 * elapsed_years, 0.9) END
            AND lost_count > previous_total * (0.02 + 0.1 * elapsed_years)
        -- A truncated file loses genes with its rows or, if it is not sorted by gene, rows of every kind.
        WHEN lost_count > previous_row_count * least(0.1 + 0.05 * elapsed_years, 0.25)
            AND lost_object_count > previous_object_count * least(0.1 + 0.05 * elapsed_years, 0.25) THEN true
        ELSE lost_count > previous_row_count * least(0.2 + 0.05 * elapsed_years, 0.5)
            AND lost_curated_count >= previous_curated_count * 0.1
    END AS is_alarming
FROM comparison;

COMMENT ON VIEW snapshot_loss IS
    'One row per snapshot and evidence code of the latest earlier snapshot of its series that is not held back.';
COMMENT ON COLUMN snapshot_loss.previous IS 'Name of that earlier snapshot.';
COMMENT ON COLUMN snapshot_loss.evidence IS 'Evidence code, or all.';
COMMENT ON COLUMN snapshot_loss.previous_row_count IS 'Number of rows in the earlier snapshot.';
COMMENT ON COLUMN snapshot_loss.is_alarming IS
    'Whether the loss indicates a truncated file or a missing source, given the time between the snapshots.';

CREATE VIEW alarming_loss AS
SELECT
    snapshot,
    format(
        'against {} it has {}', previous,
        string_agg(
            format(
                '{:,} of {:,} {}rows', row_count, previous_row_count,
                CASE evidence WHEN 'all' THEN '' ELSE evidence || ' ' END
            ),
            ', ' ORDER BY previous_row_count DESC, evidence
        )
    ) AS loss
FROM snapshot_loss
WHERE is_alarming
GROUP BY snapshot, previous;

COMMENT ON VIEW alarming_loss IS 'One row per snapshot whose row loss exceeds a threshold.';

CREATE VIEW held_snapshot AS
SELECT
    held.name AS snapshot,
    format(
        '{} is held back: {}. If that is right: `gowh accept {}`.',
        held.name, coalesce(loss, 'it had lost many rows'), held.name
    ) AS message
FROM snapshot AS held
LEFT JOIN alarming_loss ON alarming_loss.snapshot = held.name
WHERE held.is_held AND NOT EXISTS (
    FROM snapshot AS later
    WHERE (later.taxon_id, later.id_space) = (held.taxon_id, held.id_space)
        AND (later.taken_on, later.snapshot_id) > (held.taken_on, held.snapshot_id)
        AND NOT (later.is_held OR later.is_stray)
);

COMMENT ON VIEW held_snapshot IS
    'One row per snapshot that requires `gowh accept` and that no later valid snapshot supersedes.';
COMMENT ON COLUMN alarming_loss.loss IS 'The row counts, formatted as text.';
COMMENT ON COLUMN held_snapshot.message IS 'A warning with the row loss and the command that accepts the snapshot.';
