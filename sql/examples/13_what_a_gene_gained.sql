-- Which terms has dpp gained since 2014, with both snapshots under the present release?
SELECT term_id, name
FROM (
    SELECT term_id FROM gene_term WHERE symbol = 'dpp' AND taxon_id = 7227
    EXCEPT
    SELECT term_id FROM gene_term_at('fly-2014-09-30', under_release := 'present') WHERE symbol = 'dpp'
)
JOIN term USING (term_id)
ORDER BY name;
