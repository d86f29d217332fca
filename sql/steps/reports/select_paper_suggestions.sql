SELECT rank, name, term_id, aspect, score, matched_words, nearest_papers, confidence, method
FROM paper_suggestion
WHERE paper_id = $paper_id
ORDER BY rank;
