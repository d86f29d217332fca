-- For another release, filter the history table by release_id = release_at('NAME').

CREATE VIEW term_relation AS
SELECT term_id, relation, target_id
FROM history.term_relation
WHERE release_id = release_at('present');

COMMENT ON VIEW term_relation IS
    'One row per asserted relation between two terms, disjointness included.';

CREATE VIEW term_synonym AS
SELECT term_id, synonym, scope
FROM history.term_synonym
WHERE release_id = release_at('present');

COMMENT ON VIEW term_synonym IS
    'One row per term and synonym.';

CREATE VIEW term_subset AS
SELECT term_id, subset
FROM history.term_subset
WHERE release_id = release_at('present');

COMMENT ON VIEW term_subset IS
    'One row per term and subset that contains it.';

CREATE VIEW term_xref AS
SELECT term_id, xref
FROM history.term_xref
WHERE release_id = release_at('present');

COMMENT ON VIEW term_xref IS
    'One row per term and cross-reference.';

CREATE VIEW term_successor AS
SELECT term_id, succession, successor_id
FROM history.term_successor
WHERE release_id = release_at('present');

COMMENT ON VIEW term_successor IS
    'One row per merged or obsolete id, and successor id that GO specifies.';

CREATE VIEW term_resolution AS
SELECT written_term_id, term_id, aspect, resolution
FROM history.term_resolution
WHERE release_id = release_at('present');

COMMENT ON VIEW term_resolution IS
    'One row per known GO id and live term that it resolves to (NULL if none).';
