CREATE VIEW benchmark_hidden AS
WITH used_split AS (
    SELECT DISTINCT run_id, aspect, missing, split_id FROM metric
),
step_total AS (
    SELECT split_id, hidden_at, count(*) AS pair_count FROM masked_term GROUP BY ALL
),
-- A term has no genes from the step at which its last row is masked.
emptied_term AS (
    SELECT split_id, term_id, max(hidden_at) AS emptied_at
    FROM masked_term
    GROUP BY ALL
    HAVING count(hidden_at) = count(*)
),
split_total AS (
    SELECT
        used_split.*,
        (
            SELECT coalesce(sum(pair_count), 0) FROM step_total
            WHERE step_total.split_id = used_split.split_id AND hidden_at <= used_split.missing
        ) AS pair_count,
        (
            SELECT count(*) FROM emptied_term
            WHERE emptied_term.split_id = used_split.split_id AND emptied_at <= used_split.missing
        ) AS emptied_count
    FROM used_split
)
SELECT
    run_id,
    aspect,
    missing,
    gene_count,
    term_count,
    avg(pair_count) AS hidden_count,
    avg(emptied_count) AS emptied_term_count
FROM split_total
JOIN (SELECT DISTINCT run_id, aspect, gene_count, term_count FROM run_scope) USING (run_id, aspect)
GROUP BY ALL;

COMMENT ON VIEW benchmark_hidden IS 'One row per benchmark, aspect and m: counts of the masked pairs and terms.';
COMMENT ON COLUMN benchmark_hidden.hidden_count IS 'N_m: masked gene-term pairs, mean over repeats.';
COMMENT ON COLUMN benchmark_hidden.emptied_term_count IS
    '|T_m^0|: terms left with no gene, mean over repeats.';
