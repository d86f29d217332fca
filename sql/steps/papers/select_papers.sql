-- The fields of the class Paper, for each line of $paper_ids, in that order.
SELECT
    paper_id,
    coalesce(merged.title, ''),
    coalesce(abstract_record.abstract, ''),
    merged.year,
    coalesce(authors_record.author_ids, []),
    coalesce(['PMID:' || pmid FOR pmid IN references_record.cited_pmids], []),
    merged.is_retracted
FROM unnest(string_split($paper_ids::VARCHAR, chr(10))) WITH ORDINALITY AS requested (paper_id, position)
JOIN merged_paper AS merged USING (paper_id)
LEFT JOIN history.paper_record AS abstract_record ON abstract_record.record_id = abstract_record_id
LEFT JOIN history.paper_record AS authors_record ON authors_record.record_id = authors_record_id
LEFT JOIN history.paper_record AS references_record ON references_record.record_id = references_record_id
ORDER BY position;
