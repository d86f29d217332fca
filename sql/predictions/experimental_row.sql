CREATE MACRO internal.experimental_row(snapshot_names, under_release, until) AS TABLE
SELECT
    snapshot.name AS snapshot,
    snapshot.species,
    gene.locus_id AS gene_id,
    gene.symbol,
    resolved_term.term_id,
    TRY_CAST(regexp_extract(source_row.reference, 'PMID:(\d+)', 1) AS INTEGER) AS pmid,
    least(annotated_on, taken_on) AS dated
FROM history.annotation AS source_row
JOIN history.snapshot USING (snapshot_id)
JOIN history.gene USING (snapshot_id, gene_id)
JOIN (FROM history.term_resolution WHERE release_id = release_at(under_release)) AS resolved_term USING (written_term_id)
WHERE list_contains(snapshot_names, snapshot.name)
    AND dated <= until
    AND source_row.evidence IN (SELECT unnest(evidence_in('experimental')))
    AND NOT is_negated AND resolved_term.term_id != 'GO:0005515' AND object_class = 'protein-coding';

COMMENT ON MACRO TABLE internal.experimental_row IS
    'The experimental rows of the named snapshots that existed on the date until, by locus, without protein binding.';

CREATE MACRO internal.index_other_genes(experimental_rows) AS TABLE
SELECT (row_number() OVER (ORDER BY snapshot, gene_id) - 1)::INTEGER AS other, snapshot, gene_id
FROM (SELECT DISTINCT snapshot, gene_id FROM query_table(experimental_rows));

COMMENT ON MACRO TABLE internal.index_other_genes IS 'The genes of a named table of experimental_row, with their matrix index.';
