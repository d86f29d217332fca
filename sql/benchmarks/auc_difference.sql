CREATE VIEW benchmark_term_auc AS
SELECT
    run_id, method, aspect, missing, term_id, term_size,
    CASE WHEN term_size < 10 THEN '[3,10)' WHEN term_size < 30 THEN '[10,30)' ELSE '30+' END
        AS size_group,
    avg(auc) AS auc
FROM term_auc
GROUP BY ALL;

COMMENT ON VIEW benchmark_term_auc IS
    'One row per benchmark, method, m and term: its AUC, mean over the repeats.';

CREATE VIEW auc_difference AS
SELECT
    run_id, method_auc.method, other_auc.method AS other_method, aspect, missing,
    term_id, method_auc.term_size, method_auc.size_group,
    method_auc.auc - other_auc.auc AS difference
FROM benchmark_term_auc AS method_auc
JOIN benchmark_term_auc AS other_auc USING (run_id, aspect, missing, term_id)
WHERE method_auc.method != other_auc.method;

COMMENT ON VIEW auc_difference IS 'One row per benchmark, ordered pair of methods, m and term.';
COMMENT ON COLUMN auc_difference.difference IS 'The AUC of method minus that of other_method.';

CREATE VIEW auc_difference_by_size AS
SELECT
    run_id, method, other_method, aspect, missing, size_group,
    count(*) AS term_count,
    avg(difference) AS mean_difference,
    count(*) FILTER (difference > 0) AS better_count,
    count(*) FILTER (difference < 0) AS worse_count
FROM auc_difference
GROUP BY ALL;

COMMENT ON VIEW auc_difference_by_size IS
    'One row per benchmark, ordered pair of methods, aspect, m and group of term sizes.';
COMMENT ON COLUMN auc_difference_by_size.mean_difference IS 'Mean over the group''s terms.';
COMMENT ON COLUMN auc_difference_by_size.better_count IS 'Number of terms on which method has the higher AUC.';
COMMENT ON COLUMN auc_difference_by_size.worse_count IS 'Number of terms on which method has the lower AUC.';
