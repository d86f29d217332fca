CREATE VIEW holding AS
SELECT
    'release' AS kind, name, released_on AS dated, is_present, is_held, term_count, file, sha256
FROM release
UNION ALL BY NAME
SELECT
    'snapshot' AS kind, name, taken_on AS dated, is_present, is_held, id_space, release,
    gene_count, row_count, repaired, unresolved,
    (
        SELECT count(*) FROM rejected_row
        WHERE rejected_row.sha256 = snapshot.sha256
            OR rejected_row.sha256 IN (SELECT sha256 FROM history.snapshot_file WHERE snapshot_file.snapshot_id = snapshot.snapshot_id)
    ) AS rejected,
    file, sha256, rna_count, complex_count
FROM snapshot
JOIN (SELECT snapshot_id, repaired, unresolved FROM history.snapshot) USING (snapshot_id)
UNION ALL BY NAME
SELECT
    'id_map' AS kind, name, true AS is_present, false AS is_held, row_count,
    (
        SELECT count(DISTINCT locus_id) FROM gene_xref JOIN gene USING (taxon_id, gene_id)
        WHERE gene_xref.id_map_id = id_map.id_map_id
    ) AS gene_count,
    (SELECT count(*) FROM rejected_row WHERE rejected_row.sha256 = id_map.sha256) AS rejected,
    file, sha256
FROM history.id_map
UNION ALL BY NAME
SELECT
    'papers' AS kind, name, true AS is_present, false AS is_held, row_count,
    (SELECT count(*) FROM rejected_row WHERE rejected_row.sha256 = paper_file.sha256) AS rejected,
    file, sha256
FROM history.paper_file
UNION ALL BY NAME
SELECT
    'taxon_file' AS kind, name, name IN (SELECT name FROM internal.present_taxon_file) AS is_present, false AS is_held,
    row_count, file, sha256
FROM history.taxon_file
UNION ALL BY NAME
SELECT
    'sequences' AS kind, name, true AS is_present, false AS is_held, row_count,
    (SELECT count(DISTINCT (taxon_id, gene_id)) FROM sequence_gene WHERE sequence_gene.sequence_set_id = sequence_set.sequence_set_id) AS gene_count,
    file, sha256
FROM history.sequence_set;

COMMENT ON VIEW holding IS 'One row per loaded release, snapshot, id map, taxon file, FASTA file and file of papers, with its load statistics.';
COMMENT ON COLUMN holding.name IS 'Its name in `gowh status`.';
COMMENT ON COLUMN holding.row_count IS 'Number of annotation rows, entries of an id map, statements of a taxon file, sequences, or records of papers.';
COMMENT ON COLUMN holding.gene_count IS 'Number of protein-coding genes of a snapshot, or of genes that an id map has ids for or a FASTA file has sequences of.';
COMMENT ON COLUMN holding.dated IS 'Date of the release or snapshot.';
COMMENT ON COLUMN holding.rejected IS 'Number of malformed lines in its file.';
