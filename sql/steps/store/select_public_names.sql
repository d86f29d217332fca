-- Select each relation and column, and each macro, outside the schema `internal`. History relations sort last.
FROM (
    SELECT if(schema_name = 'main', '', schema_name || '.') || table_name AS name, column_name
    FROM duckdb_columns()
    WHERE database_name = current_database() AND schema_name != 'internal'
    UNION ALL
    SELECT function_name || '(...)', NULL
    FROM duckdb_functions()
    WHERE database_name = current_database() AND schema_name != 'internal'
)
ORDER BY name LIKE 'history.%', name;
