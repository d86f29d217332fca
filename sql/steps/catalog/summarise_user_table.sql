SELECT
    'loaded' AS outcome,
    'table' AS kind,
    'my.' || $name AS name,
    (SELECT count(*) FROM query_table('my."' || $name || '"')) AS row_count,
    string_agg(column_name || ' ' || data_type, ', ' ORDER BY column_index) AS columns
FROM duckdb_columns()
WHERE schema_name = 'my' AND table_name = $name;
