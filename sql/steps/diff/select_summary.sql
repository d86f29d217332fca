SELECT 'pairs' AS subject, change, cause, count(*) AS count, count(*) FILTER (is_direct) AS direct_count
FROM pair_change
GROUP BY ALL
UNION ALL BY NAME
SELECT 'ontology' AS subject, change, count(*) AS count FROM term_change GROUP BY ALL
ORDER BY subject DESC, change, count DESC, cause;
