-- Stores the most similar genes of each gene, from the relations neighbour_weight and gene_index.
INSERT INTO gene_neighbour
SELECT $run_id, $taxon_id, $aspect, target_gene.gene_id, neighbour_gene.gene_id, weight
FROM neighbour_weight
JOIN gene_index AS target_gene USING (gene)
JOIN gene_index AS neighbour_gene ON neighbour_gene.gene = neighbour
ORDER BY target_gene.gene, neighbour;
