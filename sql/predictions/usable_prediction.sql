CREATE MACRO internal.usable_prediction(genes, min_score_fraction, min_score := 0) AS TABLE
WITH stored_prediction AS NOT MATERIALIZED (
    SELECT run_id, taxon_id, aspect, gene_id, term_id, score
    FROM gene_prediction
    SEMI JOIN suggesting_run USING (run_id, method, taxon_id, aspect)
    WHERE score >= min_score::FLOAT
    UNION ALL BY NAME
    FROM internal.term_candidate WHERE score >= min_score::FLOAT
),
supported_gene AS (
    SELECT (taxon_id, gene_id)
    FROM internal.gene_link
    SEMI JOIN (FROM suggesting_run WHERE score_kind = 'transfer probability') USING (run_id, taxon_id)
    UNION
    SELECT (taxon_id, locus_id)
    FROM gene
    SEMI JOIN (FROM suggesting_run WHERE score_kind = 'transfer probability') USING (taxon_id)
    WHERE row_count > 0
)
-- The run may be older than the present, so its terms and genes are validated again.
SELECT
    gene.gene_id,
    gene.symbol,
    gene.taxon_id,
    resolved_term.aspect,
    resolved_term.term_id,
    max(prediction.score) AS score,
    source_run.score_kind,
    source_run.min_suggestion_score,
    source_run.run_id,
    source_run.method
FROM stored_prediction AS prediction
JOIN suggesting_run AS source_run USING (run_id, taxon_id, aspect)
JOIN internal.present_locus USING (taxon_id, gene_id)
JOIN query_table(genes) AS gene ON gene.taxon_id = prediction.taxon_id AND gene.gene_id = present_locus.locus_id
JOIN term_resolution AS resolved_term
    ON resolved_term.written_term_id = prediction.term_id AND resolved_term.aspect = prediction.aspect
ANTI JOIN ruled_out_term AS ruled_out
    ON ruled_out.taxon_id = gene.taxon_id
    AND ruled_out.locus_id = gene.gene_id
    AND ruled_out.term_id = resolved_term.term_id
ANTI JOIN internal.rejected_gene_term AS rejected
    ON rejected.taxon_id = gene.taxon_id AND rejected.gene_id = gene.gene_id AND rejected.term_id = resolved_term.term_id
ANTI JOIN forbidden_term AS forbidden
    ON forbidden.taxon_id = gene.taxon_id AND forbidden.term_id = resolved_term.term_id
ANTI JOIN barred_term ON barred_term.term_id = resolved_term.term_id
WHERE gene.object_class = 'protein-coding' AND prediction.score >= min_score_fraction * source_run.min_suggestion_score
    -- Without a relative or a row of its own, a gene's transferred scores are only the terms' frequencies.
    AND (source_run.score_kind != 'transfer probability' OR (gene.taxon_id, gene.gene_id) IN (FROM supported_gene))
GROUP BY ALL;

COMMENT ON MACRO TABLE internal.usable_prediction IS
    'The predictions of suggesting_run, for the named table of genes, that reach min_score and a fraction of min_suggestion_score and that nothing rules out.';
