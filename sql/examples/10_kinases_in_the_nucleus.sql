-- Which protein kinases are found in the nucleus?
SELECT symbol, gene_name
FROM genes_of('protein kinase activity', in_species := 'fly')
SEMI JOIN genes_of('nucleus') USING (gene_id)
ORDER BY symbol;
