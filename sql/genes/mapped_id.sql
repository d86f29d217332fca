CREATE MACRO internal.derive_mapped_ids() AS TABLE
WITH entry_id AS (
    SELECT id_map_id, line, taxon_id, symbol, format, ids[1] AS first_id, unnest(ids) AS written_id
    FROM history.id_entry
    JOIN history.id_map USING (id_map_id)
),
normalised_id AS (
    SELECT *, bare_id(written_id) AS id, CASE WHEN taxon_id IS NULL THEN internal.infer_taxon_id(id) END AS id_taxon_id FROM entry_id
)
SELECT
    id_map_id,
    line,
    coalesce(taxon_id, min(id_taxon_id) OVER entry) AS taxon_id,
    symbol,
    id,
    CASE
        WHEN format = 'secondary_accessions' THEN CASE WHEN written_id = first_id THEN 'accession:' || id END
        -- The columns of this format were stored unchecked, so its numbers may be counts.
        WHEN format = 'pairs' THEN NULL
        ELSE internal.to_locus_key(id)
    END AS locus_key
FROM normalised_id
WINDOW entry AS (PARTITION BY id_map_id, line)
-- An entry with ids of two species is a pair of orthologues.
QUALIFY min(id_taxon_id) OVER entry IS NOT DISTINCT FROM max(id_taxon_id) OVER entry;

COMMENT ON MACRO TABLE internal.derive_mapped_ids IS 'The rows of history.mapped_id, computed from history.id_entry.';

CREATE TABLE history.mapped_id AS FROM internal.derive_mapped_ids();

COMMENT ON TABLE history.mapped_id IS 'One row per id map, entry and id.';
COMMENT ON COLUMN history.mapped_id.symbol IS 'The entry''s symbol, if its format has one.';
COMMENT ON COLUMN history.mapped_id.id IS 'The id, normalised by bare_id.';
COMMENT ON COLUMN history.mapped_id.locus_key IS 'The id as TYPE:ID, if it identifies a locus or is a primary accession.';
