CREATE VIEW other_series AS
SELECT
    newer.name AS snapshot,
    format(
        '{} has {} ids, and the present of {} has {} ids. `gowh use {} {}` switches.',
        newer.name, newer.id_space, species, present_snapshot.id_space, species, newer.id_space
    ) AS message
FROM snapshot AS newer
JOIN snapshot AS present_snapshot USING (species)
WHERE present_snapshot.is_present AND newer.id_space != present_snapshot.id_space AND newer.taken_on >= present_snapshot.taken_on
    AND newer.row_count > 0;

COMMENT ON VIEW other_series IS
    'One row per snapshot that is no older than the present of its species, but in another id space.';
COMMENT ON COLUMN other_series.message IS 'A warning that names both id spaces and the command that switches between them.';
