-- How are the genes distributed over the generic slim's functions?
SELECT slim_name, count(DISTINCT locus_id) AS gene_count
FROM gene_slim('goslim_generic')
WHERE aspect = 'MF' AND is_nearest AND taxon_id = 7227 AND object_class = 'protein-coding'
GROUP BY slim_name
ORDER BY gene_count DESC;
