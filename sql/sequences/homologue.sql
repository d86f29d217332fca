CREATE VIEW homologue AS
WITH encoding_gene AS NOT MATERIALIZED (
    SELECT sequence_set_id, line, gene_id, symbol, taxon_id FROM sequence_gene JOIN gene USING (taxon_id, gene_id)
),
-- Unlike a window, an aggregate lets a filter on any of its keys reach the scans.
best_hit AS (
    SELECT
        query_gene.gene_id, query_gene.symbol, query_gene.taxon_id,
        target_gene.gene_id AS homologue_id, target_gene.symbol AS homologue_symbol, target_gene.taxon_id AS homologue_taxon_id,
        max({'bit_score': bit_score, 'negated_e_value': -e_value, 'identity': identity, 'alignment_length': alignment_length}) AS hit
    FROM history.sequence_hit
    JOIN encoding_gene AS query_gene ON query_gene.sequence_set_id = query_set_id AND query_gene.line = query_line
    JOIN encoding_gene AS target_gene ON target_gene.sequence_set_id = target_set_id AND target_gene.line = target_line
    WHERE query_gene.gene_id != target_gene.gene_id OR query_gene.taxon_id != target_gene.taxon_id
    GROUP BY ALL
)
SELECT
    gene_id, symbol, taxon_id, homologue_id, homologue_symbol, homologue_taxon_id,
    hit.identity AS identity, hit.alignment_length AS alignment_length, hit.bit_score AS bit_score, -hit.negated_e_value AS e_value
FROM best_hit;

COMMENT ON VIEW homologue IS
    'One row per gene of the present and other gene, of any species, among the stored DIAMOND hits of its sequences, with the hit that has the highest bit score.';
COMMENT ON COLUMN homologue.gene_id IS 'The locus_id of the gene of the query.';
COMMENT ON COLUMN homologue.homologue_id IS 'The locus_id of the gene of the target.';
COMMENT ON COLUMN homologue.homologue_symbol IS 'The symbol of the homologue.';
COMMENT ON COLUMN homologue.homologue_taxon_id IS 'The species of the homologue.';
COMMENT ON COLUMN homologue.identity IS 'The fraction of identical residues in the alignment.';
COMMENT ON COLUMN homologue.alignment_length IS 'Number of columns of the alignment.';
COMMENT ON COLUMN homologue.bit_score IS 'DIAMOND''s bit score.';
COMMENT ON COLUMN homologue.e_value IS 'DIAMOND''s e-value, for the size of the target''s file.';
