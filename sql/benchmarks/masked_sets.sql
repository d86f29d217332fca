CREATE MACRO masked_train(split, m) AS TABLE
SELECT gene_id, symbol, taxon_id, term_id
FROM masked_term
WHERE split_id = split AND (hidden_at > m OR hidden_at IS NULL);

COMMENT ON MACRO TABLE masked_train IS
    'The gene-term pairs of a split_id in the training set when m terms of each gene are masked.';

CREATE MACRO masked_test(split, m) AS TABLE
SELECT gene_id, symbol, taxon_id, term_id
FROM masked_term
WHERE split_id = split AND hidden_at <= m;

COMMENT ON MACRO TABLE masked_test IS
    'The gene-term pairs of a split_id in the test set when m terms of each gene are masked.';
