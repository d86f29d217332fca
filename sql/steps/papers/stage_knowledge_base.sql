-- Indexes the non-obsolete terms, and the papers in the knowledge base of $species, or of all species if that is NULL.
-- Returns the terms, their closure, the papers and the labels.

CREATE TEMP TABLE paper_model_term_index AS
WITH depth AS (
    SELECT term_id, count(*) AS depth FROM term_ancestor GROUP BY ALL
),
synonyms AS (
    SELECT term_id, string_agg(synonym, ' ' ORDER BY synonym) AS synonyms FROM term_synonym GROUP BY ALL
)
SELECT
    -- A parent has fewer ancestors than its child, so parents come first.
    (row_number() OVER (ORDER BY depth, term_id) - 1)::INTEGER AS term,
    term_id,
    name,
    concat_ws(' ', name, synonyms, definition) AS description,
    term.aspect,
    depth = 1 AS is_root,
    term_id IN (SELECT term_id FROM barred_term) AS is_do_not_annotate,
    structural_ic AS ic
FROM term
JOIN structural_content_at('present') USING (term_id)
JOIN depth USING (term_id)
LEFT JOIN synonyms USING (term_id);

-- Papers without text come last. They count toward the term frequencies only.
CREATE TEMP TABLE paper_index AS
SELECT (row_number() OVER (ORDER BY has_text DESC, paper_id) - 1)::INTEGER AS paper, paper_id, has_text
FROM (
    SELECT paper_id, true AS has_text FROM knowledge_base_of($species)
    UNION ALL
    SELECT paper_id, false
    FROM (SELECT DISTINCT paper_id FROM paper_species WHERE $species::VARCHAR IS NULL OR species = $species)
    ANTI JOIN (FROM merged_paper WHERE is_retracted OR has_text) USING (paper_id)
);

FROM paper_model_term_index ORDER BY term;

SELECT descendant.term, ancestor.term AS ancestor, distance
FROM term_ancestor
JOIN paper_model_term_index AS descendant USING (term_id)
JOIN paper_model_term_index AS ancestor ON ancestor.term_id = ancestor_id;

SELECT paper_id, has_text FROM paper_index ORDER BY paper;

SELECT paper, term FROM paper_label JOIN paper_model_term_index USING (term_id) JOIN paper_index USING (paper_id);
