SELECT name, kind FROM loaded_file
UNION ALL
SELECT 'my.' || table_name, 'table' FROM duckdb_tables() WHERE schema_name = 'my'
ORDER BY name;
