SELECT
    CASE
        WHEN is_held THEN 'held back'
        WHEN list_contains($added_checksums::VARCHAR[], sha256) THEN 'loaded'
        ELSE 'already loaded'
    END AS outcome,
    kind, name, is_present, release, term_count, gene_count, rna_count, complex_count, row_count,
    repaired, unresolved, rejected
FROM holding
WHERE list_contains($checksums::VARCHAR[], sha256) OR list_contains($names::VARCHAR[], name) OR name IN (
    SELECT arg_max(name, snapshot_id)
    FROM history.snapshot_file AS part
    JOIN history.snapshot USING (snapshot_id)
    WHERE list_contains($checksums::VARCHAR[], part.sha256)
    GROUP BY part.sha256, taxon_id
)
ORDER BY kind, name;
