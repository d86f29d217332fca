-- One row per term and weak relation of gene_annotation, with the rows of its strongest type of evidence.
WITH strongest_row AS (
    FROM (SELECT * REPLACE (internal.extract_weak_relation(qualifier) AS qualifier) FROM gene_annotation)
    WHERE evidence != 'ND'
    QUALIFY evidence_rank = min(evidence_rank) OVER (PARTITION BY status, term_id, qualifier)
        -- A weak relation adds nothing to an unqualified row with evidence as strong.
        AND (qualifier IS NULL OR evidence_rank < coalesce(
            min(evidence_rank) FILTER (qualifier IS NULL) OVER (PARTITION BY status, term_id), 100
        ))
)
SELECT
    status, aspect, qualifier, name, term_id, evidence_type, evidence_rank <= 2 AS is_experimental,
    list_sort(list(DISTINCT coalesce(evidence_name || ' (' || evidence || ')', evidence))) AS evidence_codes,
    -- Descending order puts the PMIDs before GO_REF and DOI.
    list_reverse_sort(list_distinct(list(main_reference))) AS reference_ids
FROM strongest_row
GROUP BY status, aspect, qualifier, name, term_id, evidence_type, evidence_rank
-- Interactions have the most papers, and say the least.
ORDER BY
    evidence_rank, term_id = 'GO:0005515', qualifier IS NOT NULL, bool_and(evidence = 'IPI'), len(reference_ids) DESC, name, term_id;
