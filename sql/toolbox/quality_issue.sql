CREATE MACRO quality_issue_at(as_of) AS TABLE
WITH described_row AS (
    SELECT
        source_row.*,
        annotated_gene.is_complex,
        loaded_snapshot.name AS snapshot,
        -- Other formats have no with/from or source, and older ones need no relation.
        loaded_snapshot.format SIMILAR TO 'G(AF|PAD).*' AS has_sources,
        loaded_snapshot.format IN ('GAF 2.2', 'GPAD 2.0') AS has_relations
    FROM annotation_at(as_of) AS source_row
    JOIN gene_at(as_of) AS annotated_gene USING (taxon_id, gene_id)
    JOIN (FROM history.snapshot SEMI JOIN snapshots_at(as_of) USING (snapshot_id)) AS loaded_snapshot USING (taxon_id)
),
checked_row AS MATERIALIZED (
    FROM internal.check_rules('described_row', as_of)
),
binding AS (
    SELECT DISTINCT gene_id, unnest(partner_genes) AS partner
    FROM checked_row
    WHERE evidence = 'IPI' AND aspect = 'MF' AND NOT is_negated
),
unreciprocated_binding AS (
    SELECT gene_id, list(partner) AS unreciprocated_partners
    FROM binding
    ANTI JOIN binding AS reciprocal ON reciprocal.gene_id = binding.partner AND reciprocal.partner = binding.gene_id
    WHERE partner IN (SELECT gene_id FROM gene_at(as_of))
    GROUP BY ALL
),
-- These rules compare a row with the others.
violation AS (
    SELECT *, unnest(rule_numbers || [code FOR code IN [
        CASE WHEN term_id = 'GO:0005515' AND evidence = 'IPI' AND NOT is_negated
            AND list_has_any(partner_genes, unreciprocated_partners) THEN 4 END,
        CASE WHEN evidence = 'ND' AND (gene_id, aspect) IN (
            SELECT (gene_id, aspect) FROM direct_term_at(as_of) WHERE term_id != 'GO:0005515'
        ) THEN 54 END,
        CASE WHEN NOT is_negated AND evidence != 'ND'
            AND (gene_id, term_id) IN (SELECT (gene_id, term_id) FROM ruled_out_term_at(as_of)) THEN 0 END
    ] IF code IS NOT NULL]) AS code
    FROM checked_row
    LEFT JOIN unreciprocated_binding USING (gene_id)
),
issue AS (
    SELECT code, snapshot, line, gene_id, symbol, taxon_id, coalesce(term_id, written_term_id) AS term_id,
        qualifier, evidence, reference, with_from
    FROM violation
    UNION ALL BY NAME
    -- A malformed line has no species, so it is assigned to the largest snapshot of its file.
    SELECT 1 AS code, arg_max(name, row_count) AS snapshot, arg_max(taxon_id, row_count) AS taxon_id, line, reason
    FROM rejected_row
    JOIN (FROM history.snapshot SEMI JOIN snapshots_at(as_of) USING (snapshot_id)) USING (sha256)
    GROUP BY sha256, line, reason
)
SELECT rule, rule_number, coalesce(reason, problem) AS problem, issue.* EXCLUDE (code, reason)
FROM issue
JOIN quality_rule ON coalesce(rule_number, 0) = code;

COMMENT ON MACRO TABLE quality_issue_at IS 'The quality_issue view for the named snapshot.';

CREATE VIEW quality_issue AS FROM quality_issue_at('present');

COMMENT ON VIEW quality_issue IS 'One row per annotation row of the present and rule of quality_rule that it violates.';
COMMENT ON COLUMN quality_issue.term_id IS 'GO id after repair, or as written if it is unresolved.';
