-- Which papers support annotations of the most genes?
SELECT pmid, count(DISTINCT gene_id) AS gene_count, count(DISTINCT term_id) AS term_count
FROM paper_annotation
GROUP BY pmid
ORDER BY gene_count DESC
LIMIT 10;
