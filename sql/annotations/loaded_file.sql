CREATE VIEW loaded_file AS
SELECT 'release' AS kind, name, file, sha256, loaded_at FROM history.release
UNION ALL
SELECT 'snapshot', name, file, sha256, loaded_at FROM history.snapshot
UNION ALL
SELECT 'id_map', name, file, sha256, loaded_at FROM history.id_map
UNION ALL
SELECT 'papers', name, file, sha256, loaded_at FROM history.paper_file
UNION ALL
SELECT 'taxon_file', name, file, sha256, loaded_at FROM history.taxon_file
UNION ALL
SELECT 'sequences', name, file, sha256, loaded_at FROM history.sequence_set;

COMMENT ON VIEW loaded_file IS 'One row per release, snapshot, id map, taxon file, FASTA file and file of papers. Their names are distinct.';
COMMENT ON COLUMN loaded_file.name IS 'Its name in `gowh status`.';
