-- The other papers of the authors of $paper_id. Those with the most shared authors are first.
WITH shared AS (
    SELECT paper_id, list(name ORDER BY position) AS shared_authors
    FROM authorship
    WHERE paper_id != $paper_id AND author_id IN (SELECT author_id FROM authorship WHERE paper_id = $paper_id)
    GROUP BY paper_id
)
SELECT paper_id, title, year, nullif(is_retracted, false) AS is_retracted, shared_authors
FROM shared
JOIN merged_paper USING (paper_id)
ORDER BY len(shared_authors) DESC, year DESC, paper_id;
