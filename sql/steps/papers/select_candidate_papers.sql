SELECT paper_id
FROM merged_paper
WHERE has_text
    AND NOT is_retracted
    AND ($with_curated OR paper_id NOT IN (SELECT paper_id FROM paper_annotation))
ORDER BY pmid, paper_id;
