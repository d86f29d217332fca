-- Which terms match "wing vein"?
SELECT term_id, name, aspect FROM search_terms('wing vein') WHERE NOT is_obsolete LIMIT 10;
