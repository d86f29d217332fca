CREATE TABLE history.snapshot (
    snapshot_id INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    taxon_id INTEGER NOT NULL,
    species VARCHAR NOT NULL,
    id_space VARCHAR NOT NULL,
    taken_on DATE NOT NULL,
    release_id INTEGER NOT NULL,
    row_count BIGINT NOT NULL,
    gene_count INTEGER NOT NULL,
    species_in_file INTEGER NOT NULL,
    format VARCHAR NOT NULL,
    file VARCHAR NOT NULL,
    sha256 VARCHAR NOT NULL,
    header VARCHAR NOT NULL,
    loaded_at TIMESTAMP NOT NULL,
    is_held BOOLEAN NOT NULL,
    repaired BIGINT NOT NULL,
    unresolved BIGINT NOT NULL
);
COMMENT ON TABLE history.snapshot IS 'One row per loaded annotation file and species in it.';
COMMENT ON COLUMN history.snapshot.name IS 'Name of the snapshot.';
COMMENT ON COLUMN history.snapshot.release_id IS 'The release that its as-of forms use.';
COMMENT ON COLUMN history.snapshot.species_in_file IS 'Number of snapshots that its file gave.';

CREATE TABLE history.present_series (
    taxon_id INTEGER NOT NULL,
    id_space VARCHAR NOT NULL
);
COMMENT ON TABLE history.present_series IS
    'One row per loaded species: the id space whose newest snapshot is its present.';

CREATE TABLE history.annotation (
    snapshot_id INTEGER NOT NULL,
    line BIGINT NOT NULL,
    gene_id VARCHAR NOT NULL,
    symbol VARCHAR,
    qualifier VARCHAR,
    is_negated BOOLEAN NOT NULL,
    written_term_id VARCHAR NOT NULL,
    reference VARCHAR,
    evidence VARCHAR NOT NULL,
    with_from VARCHAR,
    written_aspect VARCHAR,
    gene_name VARCHAR,
    gene_synonyms VARCHAR,
    gene_type VARCHAR,
    written_taxon_id INTEGER NOT NULL,
    interacting_taxon_id INTEGER,
    annotated_on DATE,
    assigned_by VARCHAR,
    extension VARCHAR,
    product_form VARCHAR
);
COMMENT ON TABLE history.annotation IS 'One row per snapshot and annotation row, as written.';

CREATE TABLE history.evidence_count (
    snapshot_id INTEGER NOT NULL,
    evidence VARCHAR NOT NULL,
    row_count BIGINT NOT NULL
);
COMMENT ON TABLE history.evidence_count IS 'One row per snapshot and evidence code, counted at load.';

CREATE TABLE rejected_row (
    file VARCHAR NOT NULL,
    line BIGINT NOT NULL,
    reason VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    sha256 VARCHAR NOT NULL
);
COMMENT ON TABLE rejected_row IS 'One row per malformed input line that was not loaded.';
COMMENT ON COLUMN rejected_row.reason IS 'What is wrong with the line.';
COMMENT ON COLUMN rejected_row.text IS 'The line itself.';

CREATE TABLE history.id_map (
    id_map_id INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    format VARCHAR NOT NULL,
    row_count BIGINT NOT NULL,
    file VARCHAR NOT NULL,
    sha256 VARCHAR NOT NULL,
    loaded_at TIMESTAMP NOT NULL
);
COMMENT ON TABLE history.id_map IS 'One row per loaded file that maps gene ids to each other.';
COMMENT ON COLUMN history.id_map.name IS 'Name of the id map, by default its file''s.';
COMMENT ON COLUMN history.id_map.row_count IS 'Number of its entries.';

CREATE TABLE history.id_entry (
    id_map_id INTEGER NOT NULL,
    line BIGINT NOT NULL,
    taxon_id INTEGER,
    symbol VARCHAR,
    ids VARCHAR[] NOT NULL
);
COMMENT ON TABLE history.id_entry IS 'One row per id map and gene, protein or pair in it.';
COMMENT ON COLUMN history.id_entry.symbol IS 'Its symbol, if the format has a place for one.';
COMMENT ON COLUMN history.id_entry.ids IS 'The ids that name it, the file''s own first.';
