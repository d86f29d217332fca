-- Stores one masking order, from the relations masking_order, gene_index and term_index.
INSERT INTO masked_split
SELECT
    coalesce(max(split_id), 0) + 1,
    $snapshot, $release, $taxon_id, $evidence_set, $aspect, $seed, $repeat
FROM masked_split;

INSERT INTO masked_term
SELECT (SELECT max(split_id) FROM masked_split), gene_id, symbol, $taxon_id, term_id, nullif(step, 0)
FROM masking_order
JOIN gene_index USING (gene)
JOIN term_index USING (term);
