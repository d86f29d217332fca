-- The loaded paper whose id is $paper_id, or else the only one with that DOI. Chapters can share their book's DOI.
WITH unique_doi AS (
    SELECT doi, true AS has_unique_doi FROM merged_paper GROUP BY doi HAVING count(*) = 1
),
paper AS MATERIALIZED (
    FROM merged_paper
    LEFT JOIN unique_doi USING (doi)
    WHERE paper_id = $paper_id OR (has_unique_doi AND 'DOI:' || doi = $paper_id)
)
SELECT
    paper_id, paper.doi, paper.title, abstract, paper.year, paper.journal, paper.is_retracted, has_unique_doi
FROM paper
JOIN publication USING (paper_id);
