CREATE VIEW release AS
SELECT
    release_id,
    name,
    released_on,
    NOT is_partial AND row_number() OVER (
        ORDER BY is_partial, is_held, released_on DESC NULLS LAST, release_id DESC
    ) = 1 AS is_present,
    is_partial,
    is_held,
    term_count,
    data_version,
    file,
    sha256,
    loaded_at
FROM history.release;

COMMENT ON VIEW release IS
    'One row per loaded ontology file. The newest complete release is the present.';
COMMENT ON COLUMN release.name IS 'Name of the release, by default go-YYYY-MM-DD.';
COMMENT ON COLUMN release.is_partial IS
    'Whether it is a slim or another subset of GO. A partial release is used only when specified by name.';

-- The body is a single subquery, so that DuckDB can push a comparison with it down to the table scan.
CREATE MACRO release_at(as_of) AS (SELECT coalesce(
    (SELECT release_id FROM release WHERE name = as_of OR (as_of = 'present' AND is_present)),
    (SELECT release_id FROM history.snapshot WHERE name = as_of),
    CASE WHEN as_of != 'present' THEN error('No release or snapshot is named ' || as_of) END
));

COMMENT ON MACRO release_at IS
    'The release_id of the named release, of the named snapshot''s release, or of ''present''.';
