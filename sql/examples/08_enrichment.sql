-- Which processes are enriched in these genes?
SELECT name, fdr, fold_enrichment, genes
FROM enrich(['wg', 'arm', 'dsh', 'fz', 'fz2', 'sgg', 'pan', 'Axn', 'Apc'], in_species := 'fly')
WHERE aspect = 'BP' AND fdr < 0.05
LIMIT 10;
