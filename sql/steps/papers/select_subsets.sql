-- The subsets of the knowledge base that are evaluated separately.
WITH knowledge_base_paper AS (SELECT paper_id FROM knowledge_base_of($species))
SELECT 'titles', 'has-title', list(paper_id)
FROM merged_paper
JOIN knowledge_base_paper USING (paper_id)
WHERE title IS NOT NULL
HAVING count(*) > 0
UNION ALL
SELECT
    'authors',
    if(shared_author_count > 0, 'author-in-kb', 'no-author-in-kb'),
    list(paper_id)
FROM author_overlap_of(in_species := $species, seed := $seed)
JOIN knowledge_base_paper USING (paper_id)
GROUP BY ALL
UNION ALL
SELECT 'species', species, list(paper_id)
FROM paper_species
JOIN knowledge_base_paper USING (paper_id)
WHERE $species::VARCHAR IS NULL
GROUP BY species
QUALIFY count(*) OVER () > 1
ORDER BY 1, 2;
