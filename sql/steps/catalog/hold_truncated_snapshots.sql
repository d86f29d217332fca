-- A file of isoforms or complexes, a sample or a truncated download must not become the present.
UPDATE history.snapshot SET is_held = true
WHERE name IN (
    SELECT new.name
    FROM snapshot_loss AS loss
    JOIN snapshot AS new ON new.name = loss.snapshot
    JOIN snapshot AS old ON old.name = loss.previous
    JOIN snapshot AS present_snapshot
        ON (present_snapshot.taxon_id, present_snapshot.id_space, present_snapshot.is_present) = (new.taxon_id, new.id_space, true)
    WHERE evidence = 'all' AND NOT (new.is_held OR new.is_stray)
        AND greatest(new.row_count, present_snapshot.row_count) * 2 < old.row_count
        AND old.row_count >= $min_row_count
        AND list_has_any($checksums, [new.sha256, old.sha256])
)
RETURNING name;
