CREATE TABLE history.reference_species (
    taxon_id INTEGER NOT NULL
);
COMMENT ON TABLE history.reference_species IS
    'One row per species that only `gowh fetch --references` has requested. `gowh predict` skips it unless it is named.';
