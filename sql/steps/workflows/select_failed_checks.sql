-- The reason for each file of $names that is the newest but is not in the present.
SELECT snapshot, message FROM held_snapshot WHERE list_contains($names::VARCHAR[], snapshot)
UNION ALL
SELECT
    name,
    format(
        '{} waits for {}. `gowh accept {}` lets it go ahead alone.',
        name, (SELECT string_agg(snapshot, ', ' ORDER BY snapshot) FROM held_snapshot), name
    )
FROM release
WHERE is_held AND list_contains($names::VARCHAR[], name)
UNION ALL
SELECT snapshot, message FROM other_series WHERE list_contains($names::VARCHAR[], snapshot)
ORDER BY 1;
