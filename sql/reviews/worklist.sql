CREATE MACRO internal.list_open_rows(include_binding, include_known) AS TABLE
FROM internal.worklist_row
ANTI JOIN internal.rejected_gene_term USING (taxon_id, gene_id, term_id)
ANTI JOIN internal.decided_row USING (paper_id, taxon_id, gene_id, term_id)
-- An accept implies the ancestors of its term.
ANTI JOIN (
    SELECT paper_id, taxon_id, locus_id AS gene_id, ancestor_id AS term_id FROM accepted_annotation JOIN term_ancestor USING (term_id)
) USING (paper_id, taxon_id, gene_id, term_id)
WHERE (include_binding OR term_id != 'GO:0005515') AND (include_known OR NOT is_known);

COMMENT ON MACRO TABLE internal.list_open_rows IS 'worklist_of without gene_score, which is slow to read.';

CREATE MACRO worklist_of(include_binding := false, include_known := false) AS TABLE
WITH open_row AS MATERIALIZED (FROM internal.list_open_rows(include_binding, include_known)),
prediction AS (
    SELECT taxon_id, locus_id AS gene_id, term_id, max(score) AS gene_score
    FROM gene_prediction
    SEMI JOIN suggesting_run USING (run_id, method, taxon_id, aspect)
    JOIN internal.present_locus USING (taxon_id, gene_id)
    SEMI JOIN (SELECT gene_id AS locus_id, term_id FROM open_row) USING (locus_id, term_id)
    GROUP BY ALL
)
SELECT
    paper_id, pmid, title, gene_id, symbol, taxon_id, term_id, name, aspect, mentioned_as, mention_score, paper_score,
    coalesce(gene_score, 0) AS gene_score, is_implied, score, score_kind, species_score, term_score, is_known, evidence, sentence
FROM open_row
LEFT JOIN prediction USING (taxon_id, gene_id, term_id);

COMMENT ON MACRO TABLE worklist_of IS
    'The worklist view, optionally with protein binding, and with the terms that the gene has by experiment.';

CREATE VIEW worklist AS FROM worklist_of();

COMMENT ON VIEW worklist IS
    'One row per uncurated paper, gene that it names and new term that it may show, without a review decision.';
COMMENT ON COLUMN worklist.name IS 'Name of the term.';
COMMENT ON COLUMN worklist.gene_score IS 'The term''s score for the gene from `gowh predict`; 0 if there is none. It is not part of score.';
COMMENT ON COLUMN worklist.is_implied IS 'Whether the gene has the term already, by any evidence.';
COMMENT ON COLUMN worklist.is_known IS 'Whether the gene has the term already, by the evidence set experimental.';
COMMENT ON COLUMN worklist.score IS 'species_score² × mention_score × term_score.';
COMMENT ON COLUMN worklist.score_kind IS
    'curation probability (that a curator of the paper would annotate exactly this gene and term), or uncalibrated score.';
COMMENT ON COLUMN worklist.evidence IS 'The proposed evidence code.';
