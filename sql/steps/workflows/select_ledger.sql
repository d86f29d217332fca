-- The outcomes of the latest predictions that were made from an older snapshot of $taxon_id.
SET VARIABLE evaluated_run = (
    SELECT max(run_id) FROM run_scope JOIN snapshot ON snapshot.name = run_scope.snapshot
    WHERE snapshot.taxon_id = $taxon_id AND NOT is_present AND prediction_count > 0
);

SELECT
    format('{} on {}, run {}', method, old_snapshot, run_id),
    format(
        '{:,} of {:,} confirmed, {:,} contradicted; hit rate by score: {}',
        sum(confirmed_count)::BIGINT, sum(prediction_count - gone_count)::BIGINT, sum(contradicted_count)::BIGINT,
        coalesce(string_agg(format('{:.1f}+ {:.1f}%', band, 100 * hit_rate), ', ' ORDER BY band), 'none')
    )
FROM ledger_hit_rate
WHERE run_id = getvariable('evaluated_run') AND taxon_id = $taxon_id
GROUP BY method, old_snapshot, run_id
ORDER BY method;
