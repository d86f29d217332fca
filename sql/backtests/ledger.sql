CREATE VIEW ledger AS
WITH evaluated_run AS NOT MATERIALIZED (
    SELECT DISTINCT run_id, old.taxon_id, old.snapshot_id AS old_id, new.snapshot_id AS new_id,
        old.name AS old_snapshot, new.name AS new_snapshot
    FROM run_scope AS scope_row
    JOIN snapshot AS old ON old.name = scope_row.snapshot
    JOIN snapshot AS new ON new.taxon_id = old.taxon_id AND new.id_space = old.id_space
    WHERE new.is_present AND new.taken_on > old.taken_on AND prediction_count > 0
),
-- Both snapshots are resolved against the present release, so that an ontology change cannot confirm a prediction.
gained_term AS (
    SELECT run_id, evaluated_run.taxon_id, locus_id, ancestor_id AS term_id
    FROM (SELECT *, unnest([old_id, new_id]) AS snapshot_id FROM evaluated_run) AS evaluated_run
    JOIN history.annotation USING (snapshot_id)
    JOIN internal.present_locus USING (taxon_id, gene_id)
    JOIN term_resolution USING (written_term_id)
    JOIN term_ancestor USING (term_id)
    WHERE NOT is_negated AND term_id != 'GO:0005515' AND evidence IN (SELECT unnest(evidence_in('experimental')))
    GROUP BY ALL
    HAVING bool_and(snapshot_id = new_id)
),
resolved_term AS (
    SELECT written_term_id, min(term_id) AS term_id FROM term_resolution GROUP BY ALL
)
SELECT
    prediction.run_id, method, old_snapshot, new_snapshot, prediction.gene_id, prediction.symbol, prediction.taxon_id,
    prediction.term_id, prediction.aspect, score,
    CASE
        WHEN gene.gene_id IS NULL THEN 'gone'
        WHEN gained_term.term_id IS NOT NULL THEN 'confirmed'
        WHEN negated_term.term_id IS NOT NULL THEN 'contradicted'
        ELSE 'open'
    END AS outcome,
    score_kind
FROM gene_prediction AS prediction
JOIN evaluated_run USING (run_id, taxon_id)
JOIN (SELECT run_id, taxon_id, method, aspect, score_kind FROM run_scope) USING (run_id, taxon_id, method, aspect)
LEFT JOIN resolved_term ON resolved_term.written_term_id = prediction.term_id
LEFT JOIN internal.present_locus AS gene ON gene.taxon_id = prediction.taxon_id AND gene.gene_id = prediction.gene_id
LEFT JOIN gained_term
    ON gained_term.run_id = prediction.run_id AND gained_term.taxon_id = prediction.taxon_id
    AND gained_term.locus_id = gene.locus_id AND gained_term.term_id = resolved_term.term_id
LEFT JOIN (SELECT DISTINCT taxon_id, locus_id, term_id FROM ruled_out_term) AS negated_term
    ON negated_term.taxon_id = prediction.taxon_id AND negated_term.locus_id = gene.locus_id AND negated_term.term_id = resolved_term.term_id;

COMMENT ON VIEW ledger IS 'One row per stored prediction that is older than the present snapshot of its series.';
COMMENT ON COLUMN ledger.outcome IS
    'confirmed by new experimental evidence, contradicted by a NOT row, open, or gone if its gene is absent from the present.';

CREATE VIEW ledger_hit_rate AS
SELECT
    run_id, method, taxon_id, old_snapshot, new_snapshot, floor(score * 10) / 10 AS band,
    count(*) AS prediction_count,
    count(*) FILTER (outcome = 'confirmed') AS confirmed_count,
    count(*) FILTER (outcome = 'contradicted') AS contradicted_count,
    count(*) FILTER (outcome = 'gone') AS gone_count,
    avg(score) FILTER (outcome != 'gone') AS mean_score,
    confirmed_count / nullif(prediction_count - gone_count, 0) AS hit_rate,
    score_kind
FROM ledger
GROUP BY run_id, method, taxon_id, old_snapshot, new_snapshot, band, score_kind;

COMMENT ON VIEW ledger_hit_rate IS 'One row per run, method, species, score_kind and band of scores in the ledger.';
COMMENT ON COLUMN ledger_hit_rate.contradicted_count IS 'Number of predictions that a NOT row contradicts.';
COMMENT ON COLUMN ledger_hit_rate.gone_count IS 'Number of predictions whose gene is absent from the present.';
