-- Reads a normalised CSV file as text, and returns the cast expression for each column.
CREATE TEMP TABLE untyped_table AS
FROM read_csv($path, columns = $columns, auto_detect = false, header = false, delim = ',', quote = '"', escape = '"');

WITH column_type AS (
    SELECT
        name,
        -- A leading zero, more digits than a float stores, or the bare E of a clone name indicates an id.
        bool_and(regexp_full_match(value, '[-+]?(0|[1-9]\d{0,17})')) AS is_integer,
        bool_and(regexp_full_match(value, '(?i)[-+]?((0|[1-9]\d{0,14})|(0|[1-9]\d*)?\.\d+(e[-+]?\d+)?|\d+e[-+]\d+|inf)'))
            -- With semicolon delimiters, the point in 1.234 may be a thousands separator.
            AND NOT ($delimiter IS NOT DISTINCT FROM ';' AND bool_and(regexp_full_match(value, '[-+]?(\d+|[1-9]\d{0,2}\.\d{3})')))
            AS is_decimal,
        bool_and(regexp_full_match(value, '(?i)[-+]?(0|[1-9]\d{0,14})((,\d+)(e[-+]?\d+)?|e[-+]\d+)?'))
            -- The comma in 1,234 may be a thousands separator.
            AND NOT bool_and(regexp_full_match(value, '[-+]?(\d+|[1-9]\d{0,2},\d{3})')) AS has_decimal_comma,
        bool_and(regexp_full_match(value, '\d{4}-\d\d-\d\d') AND TRY_CAST(value AS DATE) IS NOT NULL) AS is_date,
        bool_and(lower(value) IN ('true', 'false')) AS is_boolean
    FROM (UNPIVOT untyped_table ON COLUMNS(*))
    WHERE NOT list_contains($null_strings, value)
    GROUP BY name
)
SELECT
    name,
    CASE
        WHEN is_integer THEN format('TRY_CAST({} AS BIGINT)', name)
        WHEN is_decimal THEN format('nullif(TRY_CAST({} AS DOUBLE), ''NaN'')', name)
        WHEN has_decimal_comma THEN format('nullif(TRY_CAST(replace({}, '','', ''.'') AS DOUBLE), ''NaN'')', name)
        WHEN is_date THEN format('TRY_CAST({} AS DATE)', name)
        WHEN is_boolean THEN format('TRY_CAST({} AS BOOLEAN)', name)
        ELSE name
    END
FROM column_type;
