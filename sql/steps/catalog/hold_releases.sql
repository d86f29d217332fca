-- A new release would change the present of a species whose snapshot is held.
-- refresh_present.sql clears the hold once another species uses the release.
UPDATE history.release SET is_held = true
WHERE list_contains($checksums, sha256)
    AND EXISTS (FROM held_snapshot)
    AND released_on >= (
        SELECT max(released_on) FROM release
        WHERE NOT (is_partial OR is_held OR list_contains($checksums, sha256))
    );
