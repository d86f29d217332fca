CREATE MACRO internal.derive_uncurated_papers() AS TABLE
SELECT DISTINCT paper_id FROM internal.predicted_species ANTI JOIN paper_annotation USING (paper_id);

COMMENT ON MACRO TABLE internal.derive_uncurated_papers IS 'The rows of internal.uncurated_paper, computed from the present.';

CREATE TABLE internal.uncurated_paper AS FROM internal.derive_uncurated_papers();

COMMENT ON TABLE internal.uncurated_paper IS 'One row per paper of predicted_species that no annotation of the present labels.';

CREATE VIEW internal.open_mention AS
SELECT
    run_id, paper_id, paper.pmid, paper.title, mention.gene_id AS written_gene_id, gene.gene_id, gene.symbol, taxon_id,
    mentioned_as, mention_score, probability AS species_score
FROM internal.predicted_gene AS mention
JOIN (
    FROM internal.predicted_species WHERE is_ranked QUALIFY run_id = max(run_id) OVER (PARTITION BY paper_id, taxon_id)
) USING (run_id, paper_id, taxon_id)
JOIN merged_paper AS paper USING (paper_id)
JOIN (SELECT taxon_id, gene_id, locus_id FROM internal.present_locus) AS locus USING (taxon_id, gene_id)
JOIN (SELECT taxon_id AS gene_taxon_id, gene_id, symbol FROM gene) AS gene ON gene_taxon_id = taxon_id AND gene.gene_id = locus.locus_id
SEMI JOIN internal.uncurated_paper USING (paper_id)
WHERE NOT paper.is_retracted
-- Two genes may have been merged since the run.
QUALIFY row_number() OVER (PARTITION BY paper_id, taxon_id, gene.gene_id ORDER BY mention_score DESC, mention.gene_id) = 1;

COMMENT ON VIEW internal.open_mention IS 'The latest rows of predicted_gene whose paper is still uncurated, with the gene resolved in the present.';
COMMENT ON COLUMN internal.open_mention.written_gene_id IS 'The gene_id in predicted_gene.';

CREATE VIEW gene_mention AS
SELECT paper_id, gene_id, symbol, taxon_id, mentioned_as, mention_score, species_score FROM internal.open_mention;

COMMENT ON VIEW gene_mention IS 'One row per uncurated paper that has suggestions, and gene of a likely species that its text names.';
