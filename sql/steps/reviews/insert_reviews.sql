INSERT INTO history.reviewed_gene
SELECT review_id, gene_synonyms, gene_type FROM proposed_review JOIN gene USING (taxon_id, gene_id);

INSERT INTO review BY NAME
SELECT * EXCLUDE (row_index, locus_id, term_id), term_id AS written_term_id, $write_id AS write_id, $decided_at AS decided_at
FROM proposed_review
ORDER BY review_id;
