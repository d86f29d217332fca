-- The annotated terms, the negated terms and the staged suggestions of the locus $locus_id.
WITH locus_annotation AS (
    FROM annotation
    WHERE gene_id IN (SELECT gene_id FROM gene WHERE locus_id = $locus_id) AND taxon_id = $taxon_id AND evidence != 'ND'
),
annotated_term AS (
    SELECT
        CASE WHEN term_id IS NULL THEN 'unresolved' WHEN is_negated THEN 'not' ELSE 'known' END
            AS status,
        aspect,
        coalesce(term_id, written_term_id) AS term_id,
        string_agg(DISTINCT evidence, ', ' ORDER BY evidence) AS why,
        -- Before GAF 2.2, the strongest relation has no qualifier.
        if(
            bool_and(internal.extract_relation(qualifier) IS NOT NULL),
            array_to_string(list_sort(list(DISTINCT internal.extract_relation(qualifier))), ', '),
            NULL
        ) AS qualifier
    FROM locus_annotation
    GROUP BY ALL
),
output_row AS (
    FROM annotated_term
    UNION ALL BY NAME
    SELECT 'suggested' AS status, aspect, term_id, score, reasons AS why, rank, score_kind
    FROM top_suggestion
    JOIN internal.summarise_reasons('top_suggestion') USING (taxon_id, gene_id, term_id)
)
SELECT gene_id, symbol, species, status, output_row.aspect, term_id, score, term.name, why, score_kind, qualifier
FROM output_row
LEFT JOIN term USING (term_id)
JOIN gene ON gene_id = $gene_id AND taxon_id = $taxon_id
ORDER BY
    list_position(['known', 'not', 'unresolved', 'suggested'], status),
    list_position(['BP', 'MF', 'CC'], output_row.aspect),
    rank,
    term_id;
