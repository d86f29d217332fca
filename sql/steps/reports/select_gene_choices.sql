SELECT symbol, gene_id, species, gene_name FROM find_gene($text, in_species := $species::VARCHAR) WHERE is_best;
