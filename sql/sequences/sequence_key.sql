CREATE MACRO internal.derive_sequence_keys() AS TABLE
WITH named_sequence AS MATERIALIZED (
    SELECT
        sequence_set_id, line, sequence_id, length(residues)::INTEGER AS length, taxon_id, symbol,
        -- A number, such as a record's index, is an id only within a known species.
        CASE WHEN taxon_id IS NOT NULL OR TRY_CAST(sequence_id AS DOUBLE) IS NULL THEN bare_id(sequence_id) END AS id
    FROM history.sequence
),
secondary_id AS (
    FROM history.mapped_id WHERE id_map_id IN (SELECT id_map_id FROM history.id_map WHERE format = 'secondary_accessions')
),
-- An id map may list a protein under its primary or its secondary accession, whichever the sequence has.
sequence_alias AS (
    SELECT sequence_set_id, line, taxon_id, id, 2 AS tier FROM named_sequence
    UNION ALL
    SELECT named_sequence.sequence_set_id, named_sequence.line, named_sequence.taxon_id, other.id, 4
    FROM named_sequence
    JOIN secondary_id AS own ON own.id = named_sequence.id
    JOIN secondary_id AS other ON other.id_map_id = own.id_map_id AND other.line = own.line AND other.id != own.id
),
-- gene_xref_at has the same entries, but computes the links of every id map anew for each snapshot.
mapped_alias AS MATERIALIZED (
    SELECT DISTINCT
        sequence_set_id, sequence_alias.line, coalesce(sequence_alias.taxon_id, own.taxon_id, id_map_species.taxon_id) AS taxon_id,
        tier, other.id, other.locus_key, other.symbol
    FROM sequence_alias
    JOIN history.mapped_id AS own ON own.id = sequence_alias.id
    JOIN history.mapped_id AS other ON other.id_map_id = own.id_map_id AND other.line = own.line AND other.id != own.id
    LEFT JOIN history.id_map_species ON id_map_species.id_map_id = own.id_map_id
    WHERE coalesce(own.taxon_id = sequence_alias.taxon_id, true)
        -- Two accessions with one secondary accession are the parts of a split entry.
        AND (tier = 2 OR own.id_map_id NOT IN (SELECT id_map_id FROM history.id_map WHERE format = 'secondary_accessions'))
    UNION
    SELECT sequence_set_id, named_sequence.line, coalesce(named_sequence.taxon_id, own.taxon_id, id_map_species.taxon_id), 2, NULL, NULL, own.symbol
    FROM named_sequence
    JOIN history.mapped_id AS own USING (id)
    LEFT JOIN history.id_map_species USING (id_map_id)
    WHERE own.symbol IS NOT NULL AND coalesce(own.taxon_id = named_sequence.taxon_id, true)
),
lookup_key AS (
    -- A UniProt accession identifies a protein in any species or strain.
    SELECT sequence_set_id, line, CASE WHEN NOT internal.is_uniprot_accession(id) THEN taxon_id END AS taxon_id, 'id:' || id AS key, 1 AS tier
    FROM named_sequence
    UNION ALL
    SELECT sequence_set_id, line, taxon_id, unnest(['id:' || id, locus_key]), unnest([tier, tier + 1]) FROM mapped_alias
    UNION ALL
    SELECT sequence_set_id, line, taxon_id, 'tag:' || unnest(internal.extract_locus_tags(concat_ws('|', sequence_id, symbol), taxon_id)), 6
    FROM named_sequence
    UNION ALL
    SELECT sequence_set_id, line, taxon_id, 'symbol:' || coalesce(symbol, sequence_id), 7 FROM named_sequence
    UNION ALL
    -- UniProt writes a fly gene that has no symbol as Dmel\CG15213.
    SELECT sequence_set_id, line, taxon_id, unnest(['symbol:', 'alias:']) || nullif(regexp_extract(symbol, '^(?:Dmel.)?(CG\d+)', 1), ''), unnest([7, 8])
    FROM named_sequence
    WHERE taxon_id = 7227
    UNION ALL
    -- EcoCyc annotates the protein RpsJ, and UniProt names the gene rpsJ.
    SELECT sequence_set_id, line, taxon_id, 'symbol:' || upper(symbol[1]) || symbol[2:], 8 FROM named_sequence WHERE taxon_id = 83333
    UNION ALL
    SELECT sequence_set_id, line, taxon_id, 'symbol:' || coalesce(symbol, id), 9
    FROM mapped_alias
    WHERE symbol IS NOT NULL OR (locus_key IS NULL AND NOT internal.is_uniprot_accession(id))
)
SELECT sequence_set_id, line, sequence_id, length, lookup_key.taxon_id, key, min(tier) AS tier, min(tier) > 5 AS is_name
FROM lookup_key
JOIN named_sequence USING (sequence_set_id, line)
WHERE key IS NOT NULL AND (tier <= 5 OR lookup_key.taxon_id IS NOT NULL)
GROUP BY ALL
ORDER BY lookup_key.taxon_id, sequence_set_id, line;

COMMENT ON MACRO TABLE internal.derive_sequence_keys IS 'The rows of internal.sequence_key, computed from the sequences and id maps.';

CREATE TABLE internal.sequence_key AS FROM internal.derive_sequence_keys();

COMMENT ON TABLE internal.sequence_key IS 'One row per sequence and key by which it can match a gene of any snapshot.';
COMMENT ON COLUMN internal.sequence_key.taxon_id IS 'The species in which the key applies; NULL for all.';
COMMENT ON COLUMN internal.sequence_key.key IS 'id:ID, symbol:SYMBOL, or one of history.gene.locus_keys.';
COMMENT ON COLUMN internal.sequence_key.tier IS
    '1 is the sequence''s id; 2 and 3 are the ids and locus keys that id maps give it, and 4 and 5 those of its other accessions; 6 is a locus tag, 7 its symbol, 8 a variant of that, and 9 an id map''s symbol.';
COMMENT ON COLUMN internal.sequence_key.is_name IS 'Whether the key is a tag or symbol, which must identify exactly one protein-coding gene.';
