CREATE SCHEMA history;
CREATE SCHEMA my;

CREATE TABLE warehouse_info (
    schema_version INTEGER NOT NULL,
    definitions_sha256 VARCHAR,
    defined_objects VARCHAR[] NOT NULL
);
INSERT INTO warehouse_info VALUES (0, NULL, []);

COMMENT ON TABLE warehouse_info IS 'One row: the format of this file.';
COMMENT ON COLUMN warehouse_info.schema_version IS 'Number of the last migration applied.';
COMMENT ON COLUMN warehouse_info.definitions_sha256 IS
    'Checksum of the SQL that built the views, macros and derived tables.';
COMMENT ON COLUMN warehouse_info.defined_objects IS
    'What that SQL built. An upgrade replaces these objects and no others.';
