CREATE MACRO slim_terms(slim, as_of := 'present') AS TABLE
WITH slim_member AS (
    SELECT term_id FROM history.term_subset WHERE release_id = release_at(as_of) AND subset = slim::VARCHAR
    UNION
    SELECT term_id
    FROM history.term
    JOIN history.release AS loaded_release USING (release_id)
    WHERE loaded_release.name = slim::VARCHAR AND loaded_release.is_partial
    UNION
    SELECT unnest(regexp_extract_all(upper(slim::VARCHAR), 'GO:\d{7}'))
)
SELECT DISTINCT term_id, name, aspect
FROM update_terms(
    (SELECT coalesce(list(term_id), error(concat('No subset or loaded slim is named ', slim::VARCHAR))) FROM slim_member),
    as_of := as_of
)
-- Unresolved ids are skipped in a slim from another release, but are an error in an explicit list.
WHERE CASE
    WHEN term_id IS NULL AND contains(upper(slim::VARCHAR), wanted) THEN error('No live term has the id ' || wanted)
    ELSE term_id IS NOT NULL
END;

COMMENT ON MACRO TABLE slim_terms IS
    'The live terms of a slim: a subset of the release such as goslim_generic, a loaded slim by its name, or a list of GO ids.';

CREATE MACRO term_slim(slim, relations := ['is_a', 'part_of'], as_of := 'present') AS TABLE
WITH RECURSIVE slim_term AS (
    SELECT term_id AS slim_id, name AS slim_name, aspect FROM slim_terms(slim, as_of := as_of)
),
edge AS (
    SELECT term_id AS child, target_id AS parent
    FROM history.term_relation
    -- This excludes obsolete terms, and edges between aspects.
    SEMI JOIN (SELECT term_id, ancestor_id AS target_id FROM term_ancestor_at(as_of) WHERE distance = 1)
        USING (term_id, target_id)
    WHERE release_id = release_at(as_of) AND CASE
        WHEN list_has_all(['is_a', 'part_of'], relations) THEN list_contains(relations, relation)
        ELSE error('relations may contain only is_a and part_of')
    END
),
slim_descendant (slim_id, term_id) AS (
    SELECT slim_id, slim_id FROM slim_term
    UNION
    SELECT slim_id, child FROM slim_descendant JOIN edge ON parent = term_id
),
covered_pair AS (
    SELECT DISTINCT specific.term_id, general.slim_id, true AS is_covered
    FROM slim_descendant AS specific
    JOIN slim_descendant AS general ON general.term_id = specific.slim_id AND general.slim_id != specific.slim_id
)
SELECT term_id, slim_id, slim_name, aspect, is_covered IS NULL AS is_nearest
FROM slim_descendant
JOIN slim_term USING (slim_id)
LEFT JOIN covered_pair USING (term_id, slim_id);

COMMENT ON MACRO TABLE term_slim IS
    'One row per term and slim term that is the term or its ancestor. is_nearest marks the most specific of these slim terms.';

CREATE MACRO gene_slim(slim, evidence_set := 'all', relations := ['is_a', 'part_of'], as_of := 'present') AS TABLE
SELECT gene_id, symbol, taxon_id, slim_id, slim_name, slim_mapping.aspect, bool_or(is_nearest) AS is_nearest, locus_id, object_class
FROM direct_term_at(as_of, evidence_set := evidence_set)
JOIN term_slim(slim, relations := relations, as_of := as_of) AS slim_mapping USING (term_id)
JOIN gene_at(as_of) USING (taxon_id, gene_id)
GROUP BY ALL;

COMMENT ON MACRO TABLE gene_slim IS
    'One row per gene_id and slim term that it has. is_nearest marks those that are nearest to one of its annotations.';
