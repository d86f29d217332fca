-- Returns an error message if $old and $new are not a valid pair for a backtest.
WITH release_offset AS (
    SELECT release.name, is_partial, released_on - taken_on AS offset_days
    FROM release, snapshot
    WHERE snapshot.name = $old
)
SELECT CASE
    WHEN old.taxon_id != new.taxon_id THEN format('{} and {} are of different species.', $old, $new)
    WHEN old.id_space != new.id_space
        THEN format('The gene ids of {} are {} and those of {} are {}, so no gene is in both.', $old, old.id_space, $new, new.id_space)
    WHEN old.taken_on >= new.taken_on THEN format('{} is not older than {}. Name the old snapshot first.', $old, $new)
    -- A later release reflects the annotations that are to be predicted, so it leaks the labels.
    WHEN old.release IN (SELECT name FROM release_offset WHERE offset_days > 183) THEN format(
        '{0} is read under {1}, which is more than 183 days newer and would inflate the metrics. {2}',
        $old, old.release,
        coalesce(
            (
                SELECT format('Run `gowh pin {} {}`.', $old, name) FROM release_offset
                WHERE offset_days BETWEEN -366 AND 183 AND NOT is_partial
                ORDER BY abs(offset_days), name LIMIT 1
            ),
            format('Load a GO release of about {}, then run `gowh pin {} RELEASE`.', strftime(old.taken_on, '%Y-%m'), $old)
        )
    )
END AS error_message
FROM snapshot AS old, snapshot AS new
WHERE old.name = $old AND new.name = $new AND error_message IS NOT NULL;
