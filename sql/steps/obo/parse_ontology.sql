-- Splits an OBO file into the temporary tables obo_tag, obo_term and obo_relation.

-- Control characters replace the escaped \ " ! and { while lines are split at the unescaped ones.
CREATE OR REPLACE TEMP MACRO encode_escapes(text) AS
    text.replace('\\', chr(1)).replace('\"', chr(2)).replace('\!', chr(3)).replace('\{', chr(4))
        .replace('\n', chr(10)).replace('\t', chr(9)).replace('\W', ' ').replace('\', '');

CREATE OR REPLACE TEMP MACRO decode_escapes(text) AS
    text.replace(chr(1), '\').replace(chr(2), '"').replace(chr(3), '!').replace(chr(4), '{');

CREATE OR REPLACE TEMP MACRO strip_modifiers(text) AS
    if(text LIKE '%}', regexp_replace(text, '\s+\{[^{}]*=[^{}]*\}$', ''), text);

CREATE OR REPLACE TEMP TABLE obo_line AS
SELECT
    line::INTEGER AS line,
    sum((ltrim(text) LIKE '[%')::INTEGER) OVER (ROWS UNBOUNDED PRECEDING)::INTEGER AS stanza,
    ltrim(text) AS text
FROM (SELECT text, row_number() OVER () AS line FROM input_line())
WHERE text IS NOT NULL;

-- A backslash at the end of a line joins the next one to it.
CREATE OR REPLACE TEMP TABLE obo_wrapped_line AS
WITH continued_line AS (
    SELECT line FROM obo_line WHERE text LIKE '%\' AND replace(text, '\\', '') LIKE '%\'
)
SELECT line, text, max(line) FILTER (line - 1 NOT IN (FROM continued_line)) OVER (ORDER BY line) AS start_line
FROM obo_line
WHERE line IN (SELECT unnest([line, line + 1]) FROM continued_line);

UPDATE obo_line
SET text = if(line = start_line, joined_text, '')
FROM (
    SELECT start_line, max(line) AS end_line, string_agg(rtrim(text, '\'), '' ORDER BY line) AS joined_text
    FROM obo_wrapped_line
    GROUP BY start_line
)
WHERE line BETWEEN start_line AND end_line;

CREATE OR REPLACE TEMP TABLE obo_tag AS
WITH raw_tag AS (
    SELECT
        line,
        stanza,
        split_part(text, ':', 1) AS tag,
        contains(text, '\') AS has_escapes,
        substr(text, strpos(text, ':') + 1).replace(chr(9), ' ').trim() AS raw_value,
        if(has_escapes, encode_escapes(raw_value), raw_value) AS encoded_value
    FROM obo_line
    SEMI JOIN (SELECT stanza FROM obo_line WHERE text LIKE '[Term]%') USING (stanza)
),
parsed_tag AS (
    SELECT
        *,
        CASE
            WHEN tag IN ('def', 'synonym') AND encoded_value LIKE '"%' THEN split_part(encoded_value, '"', 2)
            WHEN tag IN ('name', 'comment', 'def', 'synonym')
                THEN strip_modifiers(split_part(encoded_value, ' !', 1).rtrim())
            ELSE encoded_value.split_part('!', 1).split_part('{', 1).split_part('"', 1).rtrim()
        END AS value
    FROM raw_tag
)
SELECT
    line,
    stanza,
    tag,
    if(has_escapes, decode_escapes(value), value) AS value,
    CASE WHEN tag = 'synonym' THEN encoded_value.split_part('"', 3).ltrim().split_part(' ', 1) END AS scope
FROM parsed_tag;

CREATE OR REPLACE TEMP TABLE obo_term AS
SELECT
    stanza,
    min(line) AS line,
    count(*) FILTER (tag = 'id') AS id_count,
    min(value) FILTER (tag = 'id') AS term_id,
    min(value) FILTER (tag = 'name') AS name,
    CASE coalesce(min(value) FILTER (tag = 'namespace'), $default_namespace)
        WHEN 'biological_process' THEN 'BP'
        WHEN 'molecular_function' THEN 'MF'
        WHEN 'cellular_component' THEN 'CC'
    END AS aspect,
    min(value) FILTER (tag = 'def') AS definition,
    min(value) FILTER (tag = 'comment') AS comment,
    bool_or(tag = 'is_obsolete' AND lower(value) = 'true') AS is_obsolete
FROM obo_tag
GROUP BY stanza;

CREATE OR REPLACE TEMP TABLE obo_relation AS
SELECT
    obo_tag.line,
    term_id,
    tag = 'intersection_of' AS is_intersection,
    CASE
        WHEN value LIKE 'BFO:0000050 %' THEN 'part_of'
        WHEN contains(value, ' ') THEN lower(split_part(value, ' ', 1))
        WHEN tag = 'intersection_of' THEN 'is_a'
        ELSE tag
    END AS relation,
    ltrim(value[strpos(value, ' ') + 1:]) AS target_id
FROM obo_tag
JOIN obo_term USING (stanza)
WHERE tag IN ('is_a', 'relationship', 'disjoint_from', 'intersection_of');
