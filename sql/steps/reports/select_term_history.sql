WITH term_usage AS (
    SELECT snapshot_id, count(DISTINCT locus_id) AS gene_count
    FROM history.annotation
    JOIN history.gene USING (snapshot_id, gene_id)
    WHERE NOT is_negated AND object_class = 'protein-coding'
        AND written_term_id IN (SELECT written_term_id FROM term_resolution WHERE term_id = $term_id UNION SELECT $term_id)
    GROUP BY ALL
)
SELECT
    snapshot.name AS snapshot, snapshot_release.name AS release, term.name AS name_then,
    coalesce(term_usage.gene_count, 0) AS directly_annotated_genes
FROM history.snapshot AS snapshot
JOIN history.release AS snapshot_release USING (release_id)
LEFT JOIN (FROM history.term WHERE term_id = $term_id) AS term USING (release_id)
LEFT JOIN term_usage USING (snapshot_id)
ORDER BY species, taken_on;
