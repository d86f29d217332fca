CREATE TABLE history.sequence_set (
    sequence_set_id INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    row_count BIGINT NOT NULL,
    file VARCHAR NOT NULL,
    sha256 VARCHAR NOT NULL,
    loaded_at TIMESTAMP NOT NULL
);
COMMENT ON TABLE history.sequence_set IS 'One row per loaded protein FASTA file.';
COMMENT ON COLUMN history.sequence_set.sequence_set_id IS 'Identifies the FASTA file.';
COMMENT ON COLUMN history.sequence_set.name IS 'Its name in `gowh status`.';
COMMENT ON COLUMN history.sequence_set.row_count IS 'Number of its sequences.';

CREATE TABLE history.sequence (
    sequence_set_id INTEGER NOT NULL,
    line INTEGER NOT NULL,
    sequence_id VARCHAR NOT NULL,
    taxon_id INTEGER,
    symbol VARCHAR,
    description VARCHAR,
    residues VARCHAR NOT NULL
);
COMMENT ON TABLE history.sequence IS 'One row per FASTA file and record.';
COMMENT ON COLUMN history.sequence.sequence_set_id IS 'Identifies the FASTA file.';
COMMENT ON COLUMN history.sequence.line IS 'The line of its header.';
COMMENT ON COLUMN history.sequence.sequence_id IS 'The accession in a UniProt header, else the first word of the header.';
COMMENT ON COLUMN history.sequence.taxon_id IS 'The species that the header names, else that of --taxon; strains are merged, see species.';
COMMENT ON COLUMN history.sequence.symbol IS 'The value of GN=, [gene=] or gene_symbol: in the header.';
COMMENT ON COLUMN history.sequence.description IS 'The rest of the header.';
COMMENT ON COLUMN history.sequence.residues IS 'The amino acids, in upper case.';

CREATE TABLE history.sequence_search (
    query_set_id INTEGER NOT NULL,
    target_set_id INTEGER NOT NULL,
    program VARCHAR NOT NULL,
    searched_at TIMESTAMP NOT NULL
);
COMMENT ON TABLE history.sequence_search IS 'One row per ordered pair of FASTA files whose hits are in history.sequence_hit.';
COMMENT ON COLUMN history.sequence_search.query_set_id IS 'The sequence_set_id of the queries.';
COMMENT ON COLUMN history.sequence_search.target_set_id IS 'The sequence_set_id of the targets.';
COMMENT ON COLUMN history.sequence_search.program IS 'The version of DIAMOND and its options.';
COMMENT ON COLUMN history.sequence_search.searched_at IS 'When the search finished, in UTC.';

CREATE TABLE history.sequence_hit (
    query_set_id INTEGER NOT NULL,
    query_line INTEGER NOT NULL,
    target_set_id INTEGER NOT NULL,
    target_line INTEGER NOT NULL,
    identity FLOAT NOT NULL,
    alignment_length INTEGER NOT NULL,
    bit_score FLOAT NOT NULL,
    e_value DOUBLE NOT NULL
);
COMMENT ON TABLE history.sequence_hit IS 'One row per sequence, FASTA file and each of its best DIAMOND hits in that file.';
COMMENT ON COLUMN history.sequence_hit.query_set_id IS 'The sequence_set_id of the query.';
COMMENT ON COLUMN history.sequence_hit.query_line IS 'The line of the query in history.sequence.';
COMMENT ON COLUMN history.sequence_hit.target_set_id IS 'The sequence_set_id of the target.';
COMMENT ON COLUMN history.sequence_hit.target_line IS 'The line of the target in history.sequence.';
COMMENT ON COLUMN history.sequence_hit.identity IS 'The fraction of identical residues in the alignment.';
COMMENT ON COLUMN history.sequence_hit.alignment_length IS 'Number of columns of the alignment.';
COMMENT ON COLUMN history.sequence_hit.bit_score IS 'DIAMOND''s bit score.';
COMMENT ON COLUMN history.sequence_hit.e_value IS 'DIAMOND''s e-value, for the size of the target''s file.';
