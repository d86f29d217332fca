CREATE MACRO suggestions_for(genes) AS TABLE
WITH activity_class (term_id) AS (
    -- Enzymes, transporters, receptors, transcription regulators and nucleic acid binding.
    VALUES ('GO:0003824'), ('GO:0005215'), ('GO:0060089'), ('GO:0140110'), ('GO:0003676')
),
activity_subclass AS (
    SELECT DISTINCT term_id AS ancestor_id, true AS is_activity_subclass
    FROM term_ancestor
    WHERE ancestor_id IN (FROM activity_class) AND distance > 0
),
informative_prediction AS NOT MATERIALIZED (
    SELECT prediction.*, is_common, coalesce(gene_count, 0) AS gene_count, coalesce(is_grouping, false) AS is_grouping
    FROM internal.usable_prediction(genes, 1) AS prediction
    LEFT JOIN internal.term_gene_count USING (taxon_id, term_id)
    WHERE is_general IS NOT true
),
-- One row per prediction and ancestor of its term, the term itself included.
prediction_ancestor AS NOT MATERIALIZED (
    SELECT
        prediction.*, ancestor_id, distance, ancestor_total.gene_count AS ancestor_gene_count,
        known.term_id IS NOT NULL AS is_known, ancestor_total.is_general IS NOT true AS is_candidate,
        coalesce(is_activity_subclass, false) AS is_activity_subclass
    FROM informative_prediction AS prediction
    JOIN term_ancestor USING (term_id)
    LEFT JOIN activity_subclass USING (ancestor_id)
    LEFT JOIN internal.term_gene_count AS ancestor_total
        ON ancestor_total.taxon_id = prediction.taxon_id AND ancestor_total.term_id = ancestor_id
    LEFT JOIN locus_term AS known
        ON known.taxon_id = prediction.taxon_id AND known.gene_id = prediction.gene_id AND known.term_id = ancestor_id
),
weighted_prediction AS (
    SELECT
        gene_id, symbol, taxon_id, aspect, term_id, score, score_kind, run_id, method, is_grouping,
        bool_or(is_known AND distance = 0) AS is_implied,
        -- Measured from the rarest ancestor that the gene has, else from the root. Confirming a term is worth 1 bit.
        greatest(log2(
            (coalesce(min(ancestor_gene_count) FILTER (is_known), max(ancestor_gene_count), 0) + 1) / (gene_count + 1)
        ), 1) AS bits,
        list(ancestor_id) FILTER (is_candidate) AS ancestor_ids
    FROM prediction_ancestor
    GROUP BY gene_id, symbol, taxon_id, aspect, term_id, score, score_kind, run_id, method, is_grouping, gene_count, min_suggestion_score
    -- Weak predictions of these kinds mostly describe the gene's partners, or a term that curators do not use.
    HAVING score >= min_suggestion_score * CASE
        WHEN score_kind = 'transfer probability' THEN CASE WHEN bool_or(is_common) THEN 5 WHEN is_grouping THEN 3 ELSE 2 END
        WHEN bool_or(ancestor_id IN (FROM activity_class)) AND NOT bool_or(is_known AND is_activity_subclass) THEN 5
        WHEN is_grouping OR (bool_or(ancestor_id = 'GO:0032991') AND NOT is_implied) THEN 3
        ELSE 1
    END
),
-- One row per prediction and ancestor again, with the value of the gene's prediction of that ancestor.
compared_ancestor AS (
    SELECT *, max(value) FILTER (term_id = ancestor_id) OVER (PARTITION BY taxon_id, gene_id, symbol, ancestor_id) AS ancestor_value
    FROM (
        SELECT * EXCLUDE ancestor_ids, score * bits / (1 + is_grouping::INTEGER) AS value, unnest(ancestor_ids) AS ancestor_id
        FROM weighted_prediction
    )
),
strong_ancestor AS (
    FROM compared_ancestor QUALIFY value >= 0.6 * max(ancestor_value) OVER (PARTITION BY taxon_id, gene_id, symbol, term_id)
),
specific_prediction AS (
    FROM strong_ancestor
    QUALIFY term_id = ancestor_id AND score > (2 + 2 * is_grouping::INTEGER) * coalesce(
        max(score) FILTER (term_id != ancestor_id) OVER (PARTITION BY taxon_id, gene_id, symbol, ancestor_id), 0
    )
)
SELECT
    gene_id,
    symbol,
    taxon_id,
    suggestion.aspect,
    term_id,
    term.name,
    score,
    row_number() OVER (PARTITION BY taxon_id, gene_id, symbol, suggestion.aspect ORDER BY score * bits DESC, term_id) AS rank,
    is_implied,
    run_id,
    method,
    score * bits AS expected_bits,
    score_kind
FROM specific_prediction AS suggestion
JOIN term USING (term_id);

COMMENT ON MACRO TABLE suggestions_for IS 'gene_suggestion for a named table with a subset of the rows of gene.';

CREATE VIEW gene_suggestion AS FROM suggestions_for('gene');

COMMENT ON VIEW gene_suggestion IS
    'One row per gene and informative predicted term that a curator may use: never general, ruled out, forbidden for its species, rejected, obsolete or marked do-not-annotate, and not redundant with a predicted ancestor or descendant.';
COMMENT ON COLUMN gene_suggestion.gene_id IS 'The locus_id of the gene.';
COMMENT ON COLUMN gene_suggestion.name IS 'Name of the term.';
COMMENT ON COLUMN gene_suggestion.rank IS
    'Rank among the gene''s suggestions in this aspect, by expected_bits, from 1.';
COMMENT ON COLUMN gene_suggestion.expected_bits IS
    'The score times the bits that the term adds to the gene''s annotations of any evidence; at least 1 bit.';
COMMENT ON COLUMN gene_suggestion.is_implied IS
    'Whether an existing row of any evidence, such as IEA, already implies this term for the gene.';
