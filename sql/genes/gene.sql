CREATE MACRO derive_genes(as_of) AS TABLE
SELECT * EXCLUDE (snapshot_id, locus_keys)
FROM history.gene
SEMI JOIN snapshots_at(as_of) USING (snapshot_id);

COMMENT ON MACRO TABLE derive_genes IS 'The rows of gene_at, read from history.gene.';

CREATE TABLE gene AS FROM derive_genes('present');

COMMENT ON TABLE gene IS
    'One row per object that the present annotates or lists, with the attributes of its first row. If that row has no symbol, an id map may supply one. The accessions of one gene share a locus_id.';

CREATE MACRO gene_at(as_of) AS TABLE
FROM gene WHERE as_of = 'present'
UNION ALL
FROM derive_genes(as_of) WHERE as_of != 'present';

COMMENT ON MACRO TABLE gene_at IS 'The gene table for the named snapshot or ''present''.';
