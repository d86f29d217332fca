-- The terms that match $text, best first. An id or a name has a lower tier than a synonym, and that than a part of either.
SELECT
    term_id, name, aspect, is_obsolete,
    lower(matched) = lower(trim($text)) OR matched = go_id($text) AS is_exact,
    (NOT coalesce(is_exact, false), is_obsolete, matched != name) AS tier
FROM search_terms($text)
ORDER BY tier, length(matched), term_id;
