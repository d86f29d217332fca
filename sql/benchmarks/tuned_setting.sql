CREATE VIEW tuned_setting AS
SELECT
    taxon_id, aspect, method, parameters ->> 'evidence' AS evidence_set,
    run_id, k, threshold, avg(raccuracy) AS raccuracy
FROM tuning
JOIN run USING (run_id)
GROUP BY taxon_id, aspect, method, evidence_set, run_id, k, threshold
QUALIFY row_number() OVER (
    PARTITION BY taxon_id, aspect, method, evidence_set
    ORDER BY run_id DESC, avg(tuning.raccuracy) DESC, k, threshold
) = 1;

COMMENT ON VIEW tuned_setting IS
    'One row per species, aspect, tuned method and evidence set: the best setting of its latest tuning, which predict --tuned uses.';
COMMENT ON COLUMN tuned_setting.evidence_set IS 'The evidence set that it was tuned on.';
COMMENT ON COLUMN tuned_setting.raccuracy IS 'RAccuracy in cross-validation, mean over the benchmark tasks.';
