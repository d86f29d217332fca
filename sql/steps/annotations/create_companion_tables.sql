CREATE OR REPLACE TEMP TABLE gpi_entry (
    product_id VARCHAR, symbol VARCHAR, name VARCHAR, synonyms VARCHAR, type VARCHAR, taxon VARCHAR,
    parent_id VARCHAR, encoder_id VARCHAR
);

CREATE OR REPLACE TEMP TABLE eco_mapping AS SELECT unnest(eco_ids) AS eco_id, evidence FROM evidence_code;
