CREATE MACRO go_id(text) AS
    'GO:' || lpad(nullif(regexp_extract(text::VARCHAR, '(?i)^\s*(?:GO[:_ ]?)?(\d{1,7})\s*$', 1), ''), 7, '0');

COMMENT ON MACRO go_id IS 'GO:0006915 for go:0006915, GO_0006915 or 6915; NULL if text is not a GO id.';

CREATE MACRO update_terms(ids, as_of := 'present') AS TABLE
WITH requested_id AS (
    SELECT DISTINCT unnest(ids::VARCHAR[]) AS wanted
),
consider_list AS (
    SELECT term_id AS obsolete_id, list_sort(list(successor_id)) AS consider
    FROM history.term_successor
    WHERE release_id = release_at(as_of) AND succession = 'consider'
    GROUP BY ALL
)
SELECT wanted, live_term.term_id, live_term.name, live_term.aspect, coalesce(resolution, 'unknown') AS resolution, consider
FROM requested_id
LEFT JOIN history.term_resolution AS resolved_term
    ON resolved_term.release_id = release_at(as_of) AND written_term_id = go_id(wanted)
LEFT JOIN term_at(as_of) AS live_term ON live_term.term_id = resolved_term.term_id
LEFT JOIN consider_list ON obsolete_id = written_term_id
ORDER BY wanted, live_term.term_id;

COMMENT ON MACRO TABLE update_terms IS
    'For each GO id of a list, the live terms that it resolves to. An unresolved id has a NULL term_id, and GO''s suggested alternatives in consider.';

CREATE MACRO terms_meant(text, as_of) AS coalesce(
    (
        SELECT list(term_id)
        FROM (
            SELECT term_id FROM history.term_resolution
            WHERE release_id = release_at(as_of) AND written_term_id = go_id(text) AND term_id IS NOT NULL
            UNION
            SELECT term_id FROM term_at(as_of) WHERE NOT is_obsolete AND lower(name) = lower(trim(text::VARCHAR))
        )
    ),
    error(concat('No live term has the id or name ', text, '. Try search_terms or update_terms.'))
);

COMMENT ON MACRO terms_meant IS
    'The live terms that an id, an old id or an exact name resolves to, as a list. Raises an error if there is no match.';
