CREATE VIEW paper_suggestion AS
SELECT
    paper_id, paper.pmid, paper.title, prediction.rank, resolved_term.term_id, term.name, term.aspect,
    prediction.score, prediction.confidence, prediction.matched_words, prediction.nearest_papers,
    prediction.run_id, prediction.method
FROM (FROM paper_prediction QUALIFY run_id = max(run_id) OVER (PARTITION BY paper_id)) AS prediction
JOIN merged_paper AS paper USING (paper_id)
JOIN term_resolution AS resolved_term ON resolved_term.written_term_id = prediction.term_id
JOIN term ON term.term_id = resolved_term.term_id;

COMMENT ON VIEW paper_suggestion IS 'One row per loaded paper and live term of the latest run that covered it.';
COMMENT ON COLUMN paper_suggestion.name IS 'Name of the term.';
COMMENT ON COLUMN paper_suggestion.rank IS 'Rank among the paper''s terms, from 1.';
COMMENT ON COLUMN paper_suggestion.score IS 'The method''s score; not a probability.';
