CREATE VIEW internal.experimental_row_count AS
SELECT snapshot_id, sum(row_count)::BIGINT AS row_count
FROM history.evidence_count
WHERE evidence IN (SELECT evidence FROM evidence_set WHERE name = 'experimental')
GROUP BY snapshot_id;

COMMENT ON VIEW internal.experimental_row_count IS 'One row per snapshot that has experimental rows.';

CREATE VIEW internal.uncurated_snapshot AS
SELECT snapshot_id
FROM history.snapshot
SEMI JOIN (SELECT DISTINCT taxon_id FROM sequence_gene) USING (taxon_id)
ANTI JOIN (FROM internal.experimental_row_count WHERE row_count >= 500) USING (snapshot_id);

COMMENT ON VIEW internal.uncurated_snapshot IS
    'One row per snapshot with under 500 experimental rows whose species has sequences. Its terms are predicted from other species.';
