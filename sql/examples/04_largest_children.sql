-- Which child terms of the cell cycle have the most genes?
SELECT name, count(*) AS gene_count
FROM descendants_of('cell cycle')
JOIN gene_term USING (term_id)
WHERE distance = 1 AND taxon_id = 7227
GROUP BY name
ORDER BY gene_count DESC;
