-- Select the columns of $relations that have no comment.
SELECT if(schema_name = 'main', '', schema_name || '.') || table_name AS relation, column_name
FROM duckdb_columns()
WHERE database_name = current_database() AND comment IS NULL AND list_contains($relations, relation);
