-- The papers of gene_annotation's experimental rows. Those that show only protein binding are last.
SELECT
    paper_id, title, year, nullif(is_retracted, false) AS is_retracted,
    list_sort(list(DISTINCT concat_ws(
        ' ', if(is_negated, 'NOT', NULL), replace(internal.extract_weak_relation(qualifier), '_', ' '), coalesce(name, term_id)
    ))) AS terms
FROM (SELECT *, main_reference AS paper_id FROM gene_annotation WHERE evidence_rank <= 2 AND NOT starts_with(paper_id, 'GO_REF:'))
LEFT JOIN merged_paper USING (paper_id)
GROUP BY paper_id, title, year, is_retracted
ORDER BY count(DISTINCT term_id) FILTER (term_id != 'GO:0005515') DESC, year DESC, paper_id;
