-- Counts the rows that exports/stage_gaf.sql excluded, by cause.
SELECT
    count(*) AS row_count,
    'their gene or term is not in the present, the gene is not protein-coding, curators may not use the term, '
    || 'or a reviewer has rejected it' AS cause
FROM export_candidate
WHERE NOT is_usable
HAVING row_count > 0
UNION ALL
SELECT count(*), format('{} ({}), as in {}', problem, rule, min(gene_id || ' ' || term_id))
FROM checked_row
JOIN quality_rule ON rule_number = rule_numbers[1]
GROUP BY problem, rule
ORDER BY ALL DESC;
