SELECT name, term_id, aspect, change, detail AS successors
FROM term_change
LEFT JOIN (SELECT term_id, count(*) AS pair_count FROM pair_change WHERE is_direct GROUP BY ALL) USING (term_id)
WHERE change IN ('term merged', 'term replaced', 'term obsolete', 'term removed')
ORDER BY pair_count DESC NULLS LAST, term_id;
