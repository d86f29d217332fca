-- The closure of $release among the terms of the relation term_index.
SELECT descendant.term, ancestor.term AS ancestor, distance
FROM term_ancestor_at($release)
JOIN term_index AS descendant USING (term_id)
JOIN term_index AS ancestor ON ancestor.term_id = ancestor_id;
