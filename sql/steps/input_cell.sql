-- Splits the lines of input_line() at tabs.
CREATE OR REPLACE TEMP TABLE numbered_line AS
FROM (SELECT row_number() OVER () AS line, text FROM input_line())
WHERE text IS NOT NULL;

-- Removes padding and the quotes around an entire cell. Any other quote is part of the text.
CREATE OR REPLACE TEMP MACRO unquote_cell(cell) AS if(
    regexp_full_match(trim(cell), '"([^"]|"")*"'),
    trim(cell)[2:-2].replace('""', '"').trim(),
    trim(cell)
);

SET VARIABLE null_strings = $null_strings;
CREATE OR REPLACE TEMP MACRO null_if_missing(cell) AS if(list_contains(getvariable('null_strings'), cell), NULL, cell);

-- Splits a cell that lists several ids. Arabidopsis has symbols such as PIP1;2, which stay intact.
CREATE OR REPLACE TEMP MACRO split_ids(cell) AS
    [trim(id) FOR id IN regexp_extract_all(cell, '[^,;]+(;\d\d?[A-Za-z]?\b)?')];

CREATE OR REPLACE TEMP VIEW input_cell AS
SELECT
    line,
    CASE
        WHEN contains(text, '"') OR contains(text, E'\t ') OR contains(text, E' \t')
            OR contains(text, chr(160)) OR text LIKE ' %' OR text LIKE '% '
            THEN list_transform(string_split(text, chr(9)), lambda cell: unquote_cell(cell))
        ELSE string_split(text, chr(9))
    END AS cell
FROM numbered_line
WHERE NOT regexp_matches(text, '^\s*("?[!#]|$)');
