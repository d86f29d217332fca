SELECT
    kind, name, dated, is_present, is_held, term_count, gene_count, row_count, unresolved, rejected,
    (SELECT any_value(previous) FROM snapshot_loss WHERE snapshot = holding.name) AS changes_since
FROM holding
WHERE kind IN ('release', 'snapshot')
ORDER BY kind, dated DESC, name;
