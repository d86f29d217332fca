SELECT name, term_id, aspect, nullif(matched, name) AS matched_as, nullif(is_obsolete, false) AS is_obsolete
FROM search_terms($text);
