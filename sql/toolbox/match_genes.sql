CREATE MACRO match_genes(texts, in_species := NULL, as_of := 'present') AS TABLE
WITH entry AS (
    SELECT trim(text) AS wanted, min(position) AS position
    FROM (SELECT unnest(texts::VARCHAR[]) AS text, generate_subscripts(texts::VARCHAR[], 1) AS position)
    WHERE trim(text) != ''
    GROUP BY ALL
),
gene_match AS MATERIALIZED (
    FROM internal.find_genes_by_species(texts, in_species, as_of) WHERE is_best
),
best_match AS MATERIALIZED (
    SELECT DISTINCT wanted, species FROM gene_match QUALIFY tier = min(tier) OVER (PARTITION BY wanted)
),
best_species AS MATERIALIZED (
    SELECT species, count(*) AS match_count FROM best_match GROUP BY ALL ORDER BY match_count DESC, species LIMIT 1
),
-- Of the entries that match only one of two species, the best species must have over three quarters.
tied_species AS (
    SELECT species
    FROM (SELECT *, wanted IN (SELECT wanted FROM best_match SEMI JOIN best_species USING (species)) AS is_shared FROM best_match)
    GROUP BY species
    HAVING 3 * count(*) FILTER (NOT is_shared) >= (SELECT match_count FROM best_species) - count(*) FILTER (is_shared)
),
entry_match AS (
    SELECT
        wanted,
        CASE WHEN count(*) = 1 THEN min(gene_id) END AS gene_id,
        CASE WHEN count(*) = 1 THEN min(symbol) END AS symbol,
        CASE WHEN count(*) = 1 THEN min(locus_id) END AS locus_id,
        CASE WHEN count(*) = 1 THEN min(object_class) END AS object_class,
        CASE WHEN count(*) > 1 THEN list(symbol || ' (' || gene_id || ')' ORDER BY symbol, gene_id) END AS candidates,
        CASE WHEN count(*) > 1 THEN list(gene_name ORDER BY symbol, gene_id) END AS candidate_names,
        min(matched_by) AS matched_by,
        min(taxon_id) AS taxon_id,
        min(species) AS species
    FROM gene_match
    SEMI JOIN best_species USING (species)
    GROUP BY wanted
)
SELECT
    wanted,
    CASE WHEN species IS NULL THEN 'unknown' WHEN gene_id IS NULL THEN 'ambiguous' ELSE 'matched' END AS outcome,
    gene_id, symbol, taxon_id, species, matched_by, candidates, candidate_names, locus_id, object_class
FROM entry
LEFT JOIN entry_match USING (wanted)
WHERE (
    SELECT CASE WHEN count(*) <= 1 THEN true ELSE error(
        'The list matches genes in ' || array_to_string(list_sort(list(species)), ', ') || '. Choose with in_species.'
    ) END
    FROM tied_species
)
ORDER BY position;

COMMENT ON MACRO TABLE match_genes IS
    'One row per distinct entry of a gene list, in order: matched, ambiguous or unknown in the species that best matches the list. Raises an error if species are tied.';
