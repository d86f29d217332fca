-- Stores the parsed file as one release.
INSERT INTO history.release BY NAME
SELECT
    $release_id AS release_id,
    $name AS name,
    $released_on AS released_on,
    $data_version AS data_version,
    count(*) AS term_count,
    $is_slim AS is_slim,
    $is_slim AS is_partial,
    $file AS file,
    $sha256 AS sha256,
    $header AS header,
    $now AS loaded_at, false AS is_held
FROM obo_term;

INSERT INTO history.term
SELECT $release_id, term_id, name, aspect, definition, comment, is_obsolete
FROM obo_term
ORDER BY term_id;

INSERT INTO history.term_relation
SELECT $release_id, term_id, relation, target_id FROM obo_relation WHERE NOT is_intersection;

INSERT INTO history.term_intersection
SELECT $release_id, term_id, relation, target_id FROM obo_relation WHERE is_intersection;

CREATE OR REPLACE TEMP VIEW obo_term_tag AS
SELECT term_id, tag, value, scope FROM obo_tag JOIN obo_term USING (stanza);

INSERT INTO history.term_synonym
SELECT $release_id, term_id, value, if(scope IN ('EXACT', 'BROAD', 'NARROW'), scope, 'RELATED')
FROM obo_term_tag
WHERE tag = 'synonym';

INSERT INTO history.term_subset
SELECT $release_id, term_id, value FROM obo_term_tag WHERE tag = 'subset';

INSERT INTO history.term_xref
SELECT $release_id, term_id, value FROM obo_term_tag WHERE tag = 'xref';

INSERT INTO history.term_successor
SELECT $release_id, value, 'merged', term_id FROM obo_term_tag WHERE tag = 'alt_id'
UNION ALL
SELECT $release_id, term_id, tag, value FROM obo_term_tag WHERE tag IN ('replaced_by', 'consider');

DROP TABLE obo_line;
DROP TABLE obo_tag;
