CREATE VIEW protein_sequence AS
SELECT
    gene.gene_id, gene.symbol, coalesce(gene.taxon_id, stored.taxon_id) AS taxon_id, stored.sequence_id,
    sequence_set.name AS sequence_set, description, length(residues)::INTEGER AS length, residues
FROM history.sequence AS stored
JOIN history.sequence_set USING (sequence_set_id)
LEFT JOIN sequence_gene USING (sequence_set_id, line)
LEFT JOIN gene ON gene.taxon_id = sequence_gene.taxon_id AND gene.gene_id = sequence_gene.gene_id;

COMMENT ON VIEW protein_sequence IS 'One row per loaded sequence and gene of the present that encodes it. A sequence without a gene has one row.';
COMMENT ON COLUMN protein_sequence.gene_id IS 'The locus_id of the gene; NULL if the sequence matches none.';
COMMENT ON COLUMN protein_sequence.sequence_set IS 'The name of its FASTA file in `gowh status`.';
COMMENT ON COLUMN protein_sequence.description IS 'The header after its first word.';
COMMENT ON COLUMN protein_sequence.residues IS 'The amino acids, in upper case.';
