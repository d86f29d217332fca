CREATE TABLE species (
    taxon_id INTEGER PRIMARY KEY,
    species VARCHAR NOT NULL,
    scientific_name VARCHAR NOT NULL,
    other_taxon_ids INTEGER[] NOT NULL
);

COMMENT ON TABLE species IS 'One row per species that has a short name, loaded or not.';
COMMENT ON COLUMN species.scientific_name IS 'Latin name.';
COMMENT ON COLUMN species.other_taxon_ids IS 'Other ids under which files list this species.';

CREATE TABLE evidence_code (
    evidence VARCHAR PRIMARY KEY,
    name VARCHAR NOT NULL,
    category VARCHAR NOT NULL,
    eco_ids VARCHAR[]
);

COMMENT ON TABLE evidence_code IS 'One row per GO evidence code.';
COMMENT ON COLUMN evidence_code.name IS 'What the code stands for.';
COMMENT ON COLUMN evidence_code.category IS 'Kind of evidence, such as experimental.';
COMMENT ON COLUMN evidence_code.eco_ids IS 'The usual ids for it in the Evidence and Conclusion Ontology, which GPAD uses.';

CREATE TABLE evidence_set (
    name VARCHAR,
    evidence VARCHAR,
    PRIMARY KEY (name, evidence)
);

COMMENT ON TABLE evidence_set IS 'One row per evidence set and code that it admits.';
COMMENT ON COLUMN evidence_set.name IS 'all, curated, experimental or direct.';
