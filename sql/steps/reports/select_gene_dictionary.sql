-- The arguments of GeneDictionary for the genes $gene_ids.
SELECT 0, coalesce(symbol, ''), coalesce(gene_synonyms, ''), coalesce(gene_name, '')
FROM gene
WHERE gene_id IN (SELECT unnest($gene_ids::VARCHAR[]));
