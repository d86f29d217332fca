SET VARIABLE parquet_path = $path;

CREATE TEMP VIEW staged_table AS FROM read_parquet(getvariable('parquet_path'), hive_partitioning = false);
