-- Returns the complete release dated $header_release_date, or else the one nearest to $taken_on.
SELECT name
FROM release
WHERE NOT is_partial
ORDER BY
    released_on IS NOT DISTINCT FROM $header_release_date AND released_on IS NOT NULL DESC,
    abs(released_on - $taken_on) NULLS LAST,
    released_on DESC,
    release_id DESC
LIMIT 1;
