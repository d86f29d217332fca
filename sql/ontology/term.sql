CREATE MACRO term_at(as_of) AS TABLE
SELECT term_id, name, aspect, definition, comment, is_obsolete
FROM history.term
WHERE release_id = release_at(as_of);

COMMENT ON MACRO TABLE term_at IS 'The term view as of a release or snapshot, by name.';

CREATE VIEW term AS FROM term_at('present');

COMMENT ON VIEW term IS 'One row per term of the present release, obsolete ones included.';
COMMENT ON COLUMN term.name IS 'Name of the term.';
