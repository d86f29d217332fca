-- Reads CAFA predictions into `submitted`, and returns the first validation error, if any.
CREATE OR REPLACE TEMP TABLE submitted_line AS
WITH split_line AS (
    -- Most files have only tabs, and a split is much faster than a regular expression.
    SELECT text, CASE
        WHEN len(tab_cells) = 3 AND NOT (
            contains(text, ' ') OR contains(text, ',') OR contains(text, ';') OR contains(text, '"') OR contains(text, chr(160))
        ) THEN tab_cells
        -- A comma between digits is a decimal separator only in a last cell that is not preceded by a comma.
        ELSE regexp_extract_all(regexp_replace(text, '([^,\s]\s+|[;"]\s*)(\d),([\d.eE+-]+[\s;"]*)$', '\1\2.\3'), '[^\s,;"\x{a0}]+')
    END AS cells
    FROM (SELECT coalesce(text, '') AS text, string_split(coalesce(text, ''), chr(9)) AS tab_cells FROM input_line())
)
SELECT
    cells[1] AS written_gene,
    if(starts_with(cells[2], 'GO:'), cells[2], replace(upper(cells[2]), '_', ':')) AS written_term_id,
    if(len(cells) = 3, TRY_CAST(cells[3] AS DOUBLE), NULL) AS score,
    coalesce(starts_with(written_gene, '#') OR starts_with(written_gene, '!'), true) AS is_comment,
    coalesce(starts_with(written_term_id, 'GO:') AND score BETWEEN 0 AND 1 AND written_gene != '' AND NOT is_comment, false) AS is_prediction,
    -- CAFA 6 allows a free-text description of a protein, with `Text` in place of the GO id.
    coalesce(written_term_id = 'TEXT' AND len(cells) > 3, false) AS is_description,
    if(is_prediction OR is_comment OR is_description OR trim(text, chr(9)) = '', NULL, text) AS unparsed_text
FROM split_line;

CREATE OR REPLACE TEMP VIEW submitted AS
SELECT rowid + 1 AS line, written_gene, written_term_id, score FROM submitted_line WHERE is_prediction;

WITH unparsed_line AS (
    SELECT rowid + 1 AS line, unparsed_text AS text, upper(written_gene) AS first_token, score
    FROM submitted_line
    WHERE unparsed_text IS NOT NULL
)
SELECT error_message FROM (
    SELECT line, format('line {} is not a gene id, a GO id and a score from 0 to 1: {}', line, left(text, 80)) AS error_message
    FROM unparsed_line
    WHERE regexp_matches(text, '(?i)GO[:_]\d{7}') OR first_token NOT IN ('AUTHOR', 'MODEL', 'KEYWORDS', 'ACCURACY', 'END')
        -- Above the first prediction there may be a title or a header.
        AND (line > (SELECT min(line) FROM submitted) OR score BETWEEN 0 AND 1)
    UNION ALL
    SELECT NULL, 'it has no line with a gene id, a GO id and a score' WHERE NOT EXISTS (FROM submitted)
    UNION ALL
    SELECT 0, 'it contains several models; score each from a separate file' FROM unparsed_line WHERE first_token = 'MODEL' HAVING count(*) > 1
)
ORDER BY line
LIMIT 1;
