INSERT OR REPLACE INTO species BY NAME
FROM read_csv($species_csv, types = {'other_taxon_ids': 'INTEGER[]'});

CREATE OR REPLACE TEMP TABLE bundled_evidence_code AS FROM read_csv($evidence_csv, header = true);

INSERT OR REPLACE INTO evidence_code SELECT evidence, name, category, string_split(eco_ids, '|') FROM bundled_evidence_code;

INSERT OR IGNORE INTO evidence_set
SELECT unnest(string_split(evidence_sets, '|')), evidence FROM bundled_evidence_code;
