-- Which of GO's rules do the annotations violate, and how often?
SELECT rule, problem, count(*) AS row_count FROM quality_issue GROUP BY ALL ORDER BY row_count DESC;
