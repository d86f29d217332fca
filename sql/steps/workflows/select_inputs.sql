-- The files $names of a refresh, and those that its predictions read.
SELECT kind, name, sha256
FROM loaded_file
WHERE list_contains($names::VARCHAR[], name)
    OR ($papers AND kind = 'papers')
    OR name IN (
        SELECT name FROM release WHERE is_present
        UNION
        SELECT name FROM snapshot
        WHERE is_present AND species IN (SELECT species FROM snapshot WHERE list_contains($names::VARCHAR[], name))
    );
