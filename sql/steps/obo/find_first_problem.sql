-- Returns the first reason why the parsed file is not a complete GO release, or no row.
SELECT problem
FROM (
    SELECT 1 AS priority, 0 AS line, 'it has no terms' AS problem
    WHERE NOT EXISTS (FROM obo_term)

    UNION ALL
    -- OBO is sensitive to case and spaces, so these stanzas would be skipped as unknown.
    SELECT 0, line, format('line {} must be [Term], as OBO is sensitive to case and spaces', line)
    FROM obo_line
    WHERE (text LIKE '[%' OR text LIKE '"[%') AND text NOT LIKE '[Term]%'
        AND regexp_matches(text, '(?i)^\W*term\W*\]')

    UNION ALL
    SELECT 0, line, format('the tag "{}" at line {} must be "{}"', tag, line, expected_tag)
    FROM (
        SELECT tag, min(line) AS line, lower(regexp_extract(tag, '^[^!\w]*(\w+)\W*$', 1)) AS expected_tag
        FROM obo_tag
        GROUP BY tag
    )
    WHERE tag != expected_tag AND expected_tag IN (
        'id', 'name', 'namespace', 'def', 'comment', 'synonym', 'subset', 'xref', 'is_a', 'relationship',
        'disjoint_from', 'intersection_of', 'is_obsolete', 'alt_id', 'replaced_by', 'consider'
    )

    UNION ALL
    SELECT 4, line, format('"{}" at line {} must start with GO: in upper case', value, line)
    FROM obo_tag
    WHERE tag IN ('id', 'alt_id', 'replaced_by', 'consider') AND value NOT LIKE 'GO:%' AND value ILIKE 'GO:%'

    UNION ALL
    SELECT 2, line, format(
        '{} refers to {}, which is never defined (line {}); the file looks cut off',
        term_id, target_id, line
    )
    FROM obo_relation
    WHERE target_id NOT IN (SELECT term_id FROM obo_term WHERE term_id IS NOT NULL)
        -- Links to other ontologies are allowed.
        AND (relation = 'is_a' OR target_id ILIKE 'GO:%' OR NOT regexp_full_match(target_id, '\S+:\S+'))

    UNION ALL
    SELECT 3, line, format('line {} is not "tag: value"; the file looks damaged or cut off', line)
    FROM obo_line
    WHERE stanza > 0 AND NOT contains(text, ':') AND NOT regexp_matches(text, '^\s*(\[.*\]|!|$)')

    UNION ALL
    SELECT 4, line, format(
        'the term at line {} {}; the file looks damaged or cut off',
        line, CASE WHEN id_count > 1 THEN 'has several ids' ELSE 'lacks an id or a name' END
    )
    FROM obo_term
    WHERE id_count != 1 OR name IS NULL

    UNION ALL
    SELECT 5, line, format(
        '{} (line {}) is in none of GO''s three namespaces; the file is cut off, or is not go or go-basic',
        term_id, line
    )
    FROM obo_term
    WHERE aspect IS NULL AND NOT is_obsolete

    UNION ALL
    -- Official GO files end with the definitions of the relations.
    SELECT 6, 0, 'it ends in the middle of a line of its last term, so it looks cut off'
    WHERE NOT $ends_with_newline
        AND (SELECT count(*) FROM obo_term) >= $min_complete_term_count
        AND (SELECT max(stanza) FROM obo_term) = (SELECT max(stanza) FROM obo_line)

    UNION ALL
    SELECT 7, max(line), format('{} is defined again at line {}', term_id, max(line))
    FROM obo_term
    GROUP BY term_id
    HAVING count(*) > 1
)
ORDER BY priority, line
LIMIT 1;
