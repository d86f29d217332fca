CREATE VIEW annotation_history AS
WITH present_gene_match AS NOT MATERIALIZED (
    SELECT snapshot_id, snapshot_gene.gene_id AS accession, present_gene.gene_id, present_gene.symbol
    FROM history.gene AS snapshot_gene
    SEMI JOIN (FROM history.snapshot JOIN history.present_series USING (taxon_id, id_space)) USING (snapshot_id)
    JOIN internal.present_locus USING (taxon_id, gene_id)
    JOIN gene AS present_gene ON present_gene.taxon_id = snapshot_gene.taxon_id AND present_gene.gene_id = present_locus.locus_id
),
resolved_gene AS NOT MATERIALIZED (
    FROM present_gene_match
    UNION ALL
    SELECT snapshot_id, gene_id, locus_id, symbol
    FROM history.gene
    WHERE (snapshot_id, gene_id) NOT IN (SELECT (snapshot_id, accession) FROM present_gene_match)
)
SELECT
    resolved_gene.gene_id,
    arg_max(resolved_gene.symbol, (source_snapshot.taken_on, source_snapshot.snapshot_id, -source_row.line)) AS symbol,
    source_snapshot.taxon_id,
    source_snapshot.id_space,
    -- All ids are resolved against one release, so that a merged id does not count as a new annotation.
    coalesce(resolved_term.term_id, source_row.written_term_id) AS term_id,
    source_row.is_negated,
    min(source_snapshot.taken_on) AS first_seen,
    max(source_snapshot.taken_on) AS last_seen,
    count(DISTINCT source_snapshot.snapshot_id) AS snapshot_count,
    bool_or(source_snapshot.is_present) AS is_present,
    list_sort(list(DISTINCT accession)) AS accessions
FROM history.annotation AS source_row
JOIN resolved_gene ON resolved_gene.snapshot_id = source_row.snapshot_id AND accession = source_row.gene_id
JOIN snapshot AS source_snapshot ON source_snapshot.snapshot_id = source_row.snapshot_id
LEFT JOIN term_resolution AS resolved_term USING (written_term_id)
WHERE source_row.evidence != 'ND'
GROUP BY ALL;

COMMENT ON VIEW annotation_history IS
    'One row per series, gene and directly annotated term, with NOT rows grouped separately and ND rows excluded.';
COMMENT ON COLUMN annotation_history.gene_id IS 'The locus_id of the gene in the present or, if it is absent from the present or in another series, in its snapshot.';
COMMENT ON COLUMN annotation_history.accessions IS 'The gene_id values of the source rows.';
COMMENT ON COLUMN annotation_history.first_seen IS 'Date of the first snapshot that contains the annotation.';
COMMENT ON COLUMN annotation_history.last_seen IS 'Date of the last snapshot that contains the annotation.';
COMMENT ON COLUMN annotation_history.snapshot_count IS 'Number of snapshots that contain the annotation.';
