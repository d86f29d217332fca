WITH catalog_entry AS (
    SELECT
        kind, name || if(is_held, ' (held back)', '') AS name, dated, is_present, id_space, release, term_count, gene_count,
        rna_count, complex_count, row_count, repaired, unresolved, rejected
    FROM holding
    UNION ALL BY NAME
    SELECT 'table' AS kind, 'my.' || table_name AS name, true AS is_present, estimated_size AS row_count
    FROM duckdb_tables()
    WHERE schema_name = 'my'
    UNION ALL BY NAME
    SELECT
        'run' AS kind,
        run_id,
        format(
            '{}: {} with {} on {}',
            run_id, run.kind, string_agg(DISTINCT method, ', ' ORDER BY method), snapshot
        ) AS name,
        finished_at::DATE AS dated,
        coalesce(bool_or(suggestion_source.is_current), false) AS is_present,
        release,
        nullif(sum(prediction_count), 0)::BIGINT AS row_count
    FROM run
    JOIN run_scope USING (run_id)
    LEFT JOIN suggesting_run AS suggestion_source USING (run_id, method, snapshot, aspect)
    GROUP BY run_id, run.kind, finished_at, snapshot, release
    UNION ALL BY NAME
    SELECT
        'run' AS kind,
        run_id,
        concat(run_id, ': ', run.kind, ' (' || nullif(status, 'completed') || ')') AS name,
        finished_at::DATE AS dated,
        nullif((SELECT count(*) FROM paper_prediction WHERE run_id = run.run_id), 0) AS row_count
    FROM run
    ANTI JOIN run_scope USING (run_id)
    WHERE status NOT IN ('withdrawn', 'pruned')
)
SELECT * EXCLUDE (run_id) FROM catalog_entry ORDER BY run_id NULLS FIRST, kind, name;
