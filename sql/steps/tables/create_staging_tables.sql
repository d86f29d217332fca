-- The tables and FASTA files of one load, by species. insert_snapshot.sql turns each species into a snapshot.
CREATE OR REPLACE TEMP TABLE staged_file AS
SELECT 0 AS taxon_id, '' AS header, NULL::DATE AS release_date, * EXCLUDE snapshot_id FROM history.snapshot_file LIMIT 0;

CREATE OR REPLACE TEMP TABLE staged_annotation AS
SELECT 0 AS taxon_id, '' AS sha256, * EXCLUDE (snapshot_id, source_file) FROM history.annotation LIMIT 0;

CREATE OR REPLACE TEMP TABLE staged_gene AS
SELECT 0 AS taxon_id, '' AS sha256, * EXCLUDE (snapshot_id, source_file) FROM history.listed_gene LIMIT 0;
