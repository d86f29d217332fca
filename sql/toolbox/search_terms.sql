CREATE MACRO search_terms(text, as_of := 'present') AS TABLE
WITH term_label AS (
    SELECT term_id, name AS matched, 1 AS tier FROM term_at(as_of)
    UNION ALL
    SELECT term_id, synonym, 2 FROM history.term_synonym WHERE release_id = release_at(as_of)
),
label_match AS (
    SELECT term_id, matched, lower(matched) != lower(trim(text)) AS is_partial, tier
    FROM term_label
    WHERE list_bool_and([contains(lower(matched), word) FOR word IN string_split(lower(trim(text)), ' ')])
    UNION ALL
    SELECT coalesce(term_id, written_term_id), written_term_id, false, 0
    FROM history.term_resolution
    WHERE release_id = release_at(as_of) AND written_term_id = go_id(text)
)
SELECT term_id, name, aspect, is_obsolete, matched
FROM label_match
JOIN term_at(as_of) USING (term_id)
QUALIFY row_number() OVER (PARTITION BY term_id ORDER BY is_partial, tier, length(matched), matched) = 1
ORDER BY is_obsolete, is_partial, tier, length(matched), term_id;

COMMENT ON MACRO TABLE search_terms IS
    'The terms that have this id, or all these words in a name or synonym; best match first.';
