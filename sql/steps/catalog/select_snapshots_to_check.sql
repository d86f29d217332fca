-- Returns the new snapshots that could become the present. Minor snapshots (a few rows in another
-- species' file) are excluded, as their row counts vary.
SELECT name
FROM snapshot AS new
WHERE list_contains($checksums, sha256)
    AND NOT is_minor
    AND NOT EXISTS (
        FROM snapshot AS later
        WHERE (later.taxon_id, later.id_space) = (new.taxon_id, new.id_space)
            AND later.taken_on > new.taken_on
            AND NOT (later.is_held OR later.is_stray OR list_contains($checksums, later.sha256))
    )
ORDER BY taken_on, snapshot_id;
