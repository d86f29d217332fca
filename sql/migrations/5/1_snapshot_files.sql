CREATE TABLE history.snapshot_file (
    snapshot_id INTEGER NOT NULL,
    file VARCHAR NOT NULL,
    format VARCHAR NOT NULL,
    sha256 VARCHAR NOT NULL,
    species_in_file INTEGER NOT NULL,
    dated DATE
);
COMMENT ON TABLE history.snapshot_file IS 'One row per snapshot of the series table, and each table or FASTA file that it consists of.';
COMMENT ON COLUMN history.snapshot_file.file IS 'Name of the file, with the start of its checksum if two files of the snapshot have one name.';
COMMENT ON COLUMN history.snapshot_file.format IS 'FASTA, the tool that wrote the file, or table.';
COMMENT ON COLUMN history.snapshot_file.species_in_file IS 'Number of species that were loaded from the file.';
COMMENT ON COLUMN history.snapshot_file.dated IS 'Date of the file; NULL for a FASTA file that was loaded without --date.';

INSERT INTO history.snapshot_file
SELECT snapshot_id, file, format, sha256, species_in_file, taken_on FROM history.snapshot WHERE id_space = 'table';

ALTER TABLE history.annotation ADD COLUMN source_file VARCHAR;
COMMENT ON COLUMN history.annotation.source_file IS 'The file of history.snapshot_file that has the row; NULL if that is the snapshot''s own file.';

CREATE TABLE history.listed_gene (
    snapshot_id INTEGER NOT NULL,
    source_file VARCHAR NOT NULL,
    gene_id VARCHAR NOT NULL,
    symbol VARCHAR,
    gene_name VARCHAR,
    gene_synonyms VARCHAR,
    families VARCHAR[] NOT NULL,
    parent_id VARCHAR
);
COMMENT ON TABLE history.listed_gene IS 'One row per snapshot, table or FASTA file, and gene, transcript or protein in it, with or without terms.';
COMMENT ON COLUMN history.listed_gene.source_file IS 'The file of history.snapshot_file that has the row.';
COMMENT ON COLUMN history.listed_gene.families IS 'Its domains, families and orthogroups, such as InterPro:IPR000719.';
COMMENT ON COLUMN history.listed_gene.parent_id IS
    'The gene that it belongs to, which may be itself. NULL if the file identifies genes by their symbols.';

COMMENT ON COLUMN run_scope.score_kind IS
    'What a score means: four-year probability (of experimental evidence), transfer probability (of the term, if the gene were studied), masked-term probability (of being a hidden annotation) or uncalibrated score.';
