FROM pair_change ORDER BY symbol, gene_id, change, aspect, term_id;
