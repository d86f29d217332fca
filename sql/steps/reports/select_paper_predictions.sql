SELECT
    prediction.*, name, title, abstract_record_id IS NOT NULL AS has_abstract,
    coalesce(is_retracted, false) AS is_retracted
FROM paper_prediction AS prediction
LEFT JOIN term USING (term_id)
LEFT JOIN merged_paper USING (paper_id)
WHERE run_id = $run_id
ORDER BY paper_id, rank;
