-- Which genes are annotated to apoptosis, with experimental evidence?
SELECT symbol, gene_name, is_direct, evidence_codes
FROM genes_of('apoptotic process', in_species := 'fly', evidence_set := 'experimental');
