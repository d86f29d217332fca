SELECT
    species, name AS snapshot, id_space, gene_count, row_count,
    (SELECT max(run_id) FROM suggesting_run WHERE taxon_id = snapshot.taxon_id) AS run_id,
    (SELECT bool_and(is_current) FROM suggesting_run WHERE taxon_id = snapshot.taxon_id) AS suggestions_are_current
FROM snapshot
WHERE is_present
ORDER BY row_count DESC;
