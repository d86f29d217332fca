CREATE MACRO internal.link_id_entries(as_of) AS TABLE
WITH lookup_key AS (
    -- A gene's primary id identifies it in any species; other Drosophila have FBgn ids too.
    SELECT id_map_id, line, CASE WHEN locus_key IS NULL THEN taxon_id END AS taxon_id, 'id' AS kind, id AS text, 1 AS tier
    FROM history.mapped_id
    UNION ALL
    -- A locus tag is more reliable than a symbol. In an entry without a symbol, any id may be one.
    SELECT id_map_id, line, taxon_id, 'synonym', id, CASE WHEN symbol IS NULL THEN 4 ELSE 2 END
    FROM history.mapped_id
    WHERE TRY_CAST(id AS DOUBLE) IS NULL
    UNION ALL
    SELECT DISTINCT id_map_id, line, taxon_id, 'symbol', coalesce(symbol, id), 3 FROM history.mapped_id
    UNION ALL
    -- EcoCyc annotates the protein RpsJ, and NCBI lists the gene rpsJ.
    SELECT DISTINCT id_map_id, line, taxon_id, 'protein', upper(symbol[1]) || symbol[2:], 5
    FROM history.mapped_id
    WHERE taxon_id = 83333
),
gene_key AS (
    SELECT gene_id, symbol, taxon_id, 'id' AS kind, bare_id(gene_id) AS text FROM gene_at(as_of)
    UNION ALL
    SELECT gene_id, symbol, taxon_id, unnest(['symbol', 'protein']), symbol FROM gene_at(as_of)
    UNION ALL
    SELECT gene_id, symbol, taxon_id, 'synonym', unnest(string_split(gene_synonyms, '|')) FROM gene_at(as_of)
)
SELECT id_map_id, line, gene_id, symbol, gene_key.taxon_id, tier, tier = 1 OR lookup_key.taxon_id IS NOT NULL AS is_species_known
FROM lookup_key
JOIN gene_key USING (kind, text)
WHERE coalesce(lookup_key.taxon_id = gene_key.taxon_id, true);

COMMENT ON MACRO TABLE internal.link_id_entries IS
    'One row per entry of an id map, and gene that has one of its ids (tier 1), locus tag (2) or symbol (3 to 5).';

CREATE MACRO internal.infer_id_map_species() AS TABLE
SELECT id_map_id, taxon_id
FROM (
    SELECT id_map_id, taxon_id, count(DISTINCT line) AS linked_count
    FROM internal.link_id_entries('present')
    WHERE id_map_id IN (SELECT id_map_id FROM history.mapped_id WHERE taxon_id IS NULL)
    GROUP BY ALL
)
JOIN history.id_map USING (id_map_id)
-- Unrelated species share a few percent of their symbols.
WHERE linked_count * 10 >= row_count
QUALIFY count(*) OVER (PARTITION BY id_map_id ORDER BY linked_count DESC) = 1;

COMMENT ON MACRO TABLE internal.infer_id_map_species IS 'The rows of history.id_map_species, computed from the present.';

CREATE TABLE history.id_map_species AS FROM internal.infer_id_map_species();

COMMENT ON TABLE history.id_map_species IS
    'One row per id map whose entries specify no species: the single species that matches the most entries, if it matches at least 10%.';

CREATE MACRO gene_xref_at(as_of) AS TABLE
WITH linked_entry AS (
    FROM internal.link_id_entries(as_of)
    WHERE is_species_known OR (id_map_id, taxon_id) IN (SELECT (id_map_id, taxon_id) FROM history.id_map_species)
    QUALIFY tier = min(tier) OVER (PARTITION BY id_map_id, line)
),
entry_xref AS (
    SELECT id_map_id, line, symbol AS entry_symbol, id AS xref FROM history.mapped_id
    UNION ALL
    SELECT id_map_id, line, symbol, symbol FROM history.id_entry WHERE symbol IS NOT NULL
),
-- Identical proteins, such as the calmodulins, are listed with the ids of each other's genes.
preferred_xref AS (
    SELECT gene_id, symbol, taxon_id, xref, id_map_id, coalesce(symbol = entry_symbol, false) AS has_same_symbol
    FROM linked_entry
    JOIN entry_xref USING (id_map_id, line)
    QUALIFY has_same_symbol = max(has_same_symbol) OVER (PARTITION BY id_map_id, taxon_id, xref)
)
SELECT DISTINCT gene_id, symbol, taxon_id, xref, id_map_id
FROM preferred_xref
WHERE xref != symbol AND xref != bare_id(gene_id);

COMMENT ON MACRO TABLE gene_xref_at IS 'The gene_xref table for the named snapshot.';

CREATE TABLE gene_xref AS FROM gene_xref_at('present');

COMMENT ON TABLE gene_xref IS
    'One row per gene, id map and alternative id that the map assigns to the gene. An entry belongs to the genes that have one of its ids, else, within its species, its locus tag as a synonym, else its symbol.';
COMMENT ON COLUMN gene_xref.xref IS 'The alternative id, normalised by bare_id, or an alternative symbol.';
