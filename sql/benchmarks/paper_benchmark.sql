CREATE VIEW paper_benchmark AS
WITH measurement AS (
    -- The iP at k = 1 is repeated in the row of every k, as in the supplement.
    SELECT
        run_id, experiment, subset, knowledge_base, aspect, method, level, paper_count, value,
        CASE WHEN k = 1 THEN 'ip_1' ELSE metric END AS metric,
        unnest(CASE WHEN k = 1 THEN [10, 20] ELSE [k] END) AS k
    FROM metric
    WHERE experiment IS NOT NULL
)
SELECT
    run_id, experiment, subset, knowledge_base, aspect, k, method, level, paper_count,
    any_value(value) FILTER (metric = 'ip_1') AS ip_1,
    any_value(value) FILTER (metric = 'ir') AS ir,
    any_value(value) FILTER (metric = 'ip') AS ip,
    any_value(value) FILTER (metric = 'hf_max') AS hf_max,
    any_value(value) FILTER (metric = 'hf') AS hf,
    any_value(value) FILTER (metric = 'hr') AS hr,
    any_value(value) FILTER (metric = 'hp') AS hp,
    any_value(value) FILTER (metric = 'mrr') AS mrr,
    any_value(value) FILTER (metric = 'recall') AS recall,
    any_value(value) FILTER (metric = 'hit_rate') AS hit_rate
FROM measurement
GROUP BY ALL;

COMMENT ON VIEW paper_benchmark IS
    'One row per line of the GOTA supplement''s tables. The p-values are in metric.';
COMMENT ON COLUMN paper_benchmark.subset IS 'The test papers: all, a species, has-title, author-in-kb or no-author-in-kb.';
COMMENT ON COLUMN paper_benchmark.aspect IS 'all, BP, MF or CC.';
COMMENT ON COLUMN paper_benchmark.k IS 'The cut-off: the number of top-ranked terms that are evaluated.';
COMMENT ON COLUMN paper_benchmark.ip_1 IS 'The first term''s best Lin match among the labels.';
COMMENT ON COLUMN paper_benchmark.ir IS 'Mean over the labels of the best Lin match among the terms.';
COMMENT ON COLUMN paper_benchmark.ip IS 'Mean over the terms of the best Lin match among the labels.';
COMMENT ON COLUMN paper_benchmark.hf_max IS 'The best hf of any cut-off up to k.';
COMMENT ON COLUMN paper_benchmark.hf IS 'Harmonic mean of hp and hr.';
COMMENT ON COLUMN paper_benchmark.hr IS 'Recall of the labels and their ancestors.';
COMMENT ON COLUMN paper_benchmark.hp IS 'Precision of the terms and their ancestors.';
COMMENT ON COLUMN paper_benchmark.mrr IS 'Reciprocal rank of the first term that is a label; 0 if its rank exceeds k.';
COMMENT ON COLUMN paper_benchmark.recall IS 'Fraction of the labels among the terms.';
COMMENT ON COLUMN paper_benchmark.hit_rate IS 'Fraction of the papers with a label among the terms.';
