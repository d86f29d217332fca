-- The snapshots of $species, or of all species if that list is empty, by series.
SELECT (species, id_space) AS series, name, taken_on
FROM snapshot
WHERE NOT (is_held OR is_stray OR is_minor) AND (len($species::VARCHAR[]) = 0 OR list_contains($species::VARCHAR[], species))
ORDER BY series, taken_on, name;
