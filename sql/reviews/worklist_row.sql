CREATE MACRO internal.derive_worklist_rows() AS TABLE
WITH candidate AS MATERIALIZED (
    SELECT * EXCLUDE (run_id, written_gene_id, written_term_id)
    FROM (SELECT * RENAME (gene_id AS written_gene_id, term_id AS written_term_id) FROM internal.predicted_gene_term)
    JOIN internal.open_mention USING (run_id, paper_id, taxon_id, written_gene_id)
    JOIN (SELECT written_term_id, term_id FROM term_resolution) USING (written_term_id)
    JOIN (SELECT term_id, name, aspect FROM term) USING (term_id)
    -- Two terms may have been merged since the run.
    QUALIFY row_number() OVER (PARTITION BY paper_id, taxon_id, gene_id, term_id ORDER BY term_score DESC, written_term_id) = 1
),
present_term AS (
    SELECT taxon_id, locus_id AS gene_id, ancestor_id AS term_id, bool_or(is_experimental) AS is_known
    FROM (
        SELECT taxon_id, locus_id, term_id, bool_or(evidence IN (SELECT unnest(evidence_in('experimental')))) AS is_experimental
        FROM annotation
        JOIN (SELECT taxon_id, gene_id, locus_id FROM gene) USING (taxon_id, gene_id)
        SEMI JOIN (SELECT taxon_id, gene_id AS locus_id FROM candidate) USING (taxon_id, locus_id)
        WHERE NOT is_negated AND evidence != 'ND'
        GROUP BY ALL
    )
    JOIN term_ancestor USING (term_id)
    SEMI JOIN (SELECT gene_id AS locus_id, term_id AS ancestor_id FROM candidate) USING (locus_id, ancestor_id)
    GROUP BY ALL
)
SELECT
    paper_id, pmid, title, gene_id, symbol, taxon_id, term_id, name, aspect, mentioned_as, mention_score, paper_score,
    present_term.is_known IS NOT NULL AS is_implied,
    -- The square keeps a paper of doubtful species from the top, where its other two scores may be high.
    round(species_score ** 2 * mention_score * term_score, 4) AS score,
    CASE WHEN is_calibrated THEN 'curation probability' ELSE 'uncalibrated score' END AS score_kind,
    species_score, term_score, coalesce(present_term.is_known, false) AS is_known, evidence, sentence
FROM candidate
LEFT JOIN present_term USING (taxon_id, gene_id, term_id)
ANTI JOIN (SELECT taxon_id, locus_id AS gene_id, term_id FROM ruled_out_term) USING (taxon_id, gene_id, term_id)
ANTI JOIN forbidden_term USING (taxon_id, term_id)
ANTI JOIN barred_term USING (term_id)
ORDER BY paper_id, gene_id, term_id;

COMMENT ON MACRO TABLE internal.derive_worklist_rows IS 'The rows of internal.worklist_row, computed from the present.';

CREATE TABLE internal.worklist_row AS FROM internal.derive_worklist_rows();

COMMENT ON TABLE internal.worklist_row IS
    'The latest rows of predicted_gene_term that may be annotated, resolved in the present, before any review decision.';
COMMENT ON COLUMN internal.worklist_row.name IS 'As in worklist.';
COMMENT ON COLUMN internal.worklist_row.is_implied IS 'As in worklist.';
COMMENT ON COLUMN internal.worklist_row.is_known IS 'As in worklist.';
COMMENT ON COLUMN internal.worklist_row.score IS 'As in worklist.';
COMMENT ON COLUMN internal.worklist_row.score_kind IS 'As in worklist.';
COMMENT ON COLUMN internal.worklist_row.evidence IS 'As in worklist.';
