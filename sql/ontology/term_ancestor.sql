CREATE MACRO term_ancestor_at(as_of) AS TABLE
SELECT term_id, ancestor_id, distance
FROM history.term_ancestor
WHERE release_id = release_at(as_of);

COMMENT ON MACRO TABLE term_ancestor_at IS
    'The term_ancestor view as of a release or snapshot, by name.';

CREATE VIEW term_ancestor AS FROM term_ancestor_at('present');

COMMENT ON VIEW term_ancestor IS 'One row per term and ancestor, the term itself included.';
