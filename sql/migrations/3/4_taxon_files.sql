CREATE TABLE history.taxon_file (
    taxon_file_id INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    format VARCHAR NOT NULL,
    row_count BIGINT NOT NULL,
    file VARCHAR NOT NULL,
    sha256 VARCHAR NOT NULL,
    loaded_at TIMESTAMP NOT NULL
);
COMMENT ON TABLE history.taxon_file IS
    'One row per loaded file of taxon constraints, taxon groupings or lineages. The latest of each format applies.';
COMMENT ON COLUMN history.taxon_file.name IS 'Its name in `gowh status`.';
COMMENT ON COLUMN history.taxon_file.row_count IS 'Number of its statements.';

CREATE TABLE history.taxon_statement (
    taxon_file_id INTEGER NOT NULL,
    subject VARCHAR NOT NULL,
    relation VARCHAR NOT NULL,
    target VARCHAR NOT NULL
);
COMMENT ON TABLE history.taxon_statement IS 'One row per statement of a taxon file, as written.';
COMMENT ON COLUMN history.taxon_statement.subject IS 'The id of the stanza: a GO term, a taxon or a union of taxa.';
COMMENT ON COLUMN history.taxon_statement.relation IS 'only_in or never_in for a term; name, is_a, alt_id or union_of for a taxon.';
COMMENT ON COLUMN history.taxon_statement.target IS 'The id of a taxon or a union, or the name.';
