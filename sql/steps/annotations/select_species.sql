-- Returns one row per snapshot to create: the species of `parsed_row`, restricted to $taxa if it is not empty.
WITH gene_row_count AS (
    -- A go-warehouse export forms a separate series, so that it cannot replace its source annotations.
    SELECT
        written_taxon_id, if($is_export OR assigned_by = 'go-warehouse', 'predicted', id_space) AS id_space,
        gene_id, count(*) AS row_count
    FROM parsed_row
    WHERE problem IS NULL AND (len($taxa::INTEGER[]) = 0 OR list_contains($taxa::INTEGER[], written_taxon_id))
    GROUP BY ALL
),
species_gene AS (
    SELECT
        gene_row_count.*,
        coalesce(species.taxon_id, written_taxon_id) AS taxon_id,
        coalesce(species.species, 'taxon-' || written_taxon_id) AS species,
        sum(row_count) OVER (PARTITION BY written_taxon_id, id_space) AS id_space_row_count
    FROM gene_row_count
    LEFT JOIN species
        ON list_contains(list_append(species.other_taxon_ids, species.taxon_id), written_taxon_id)
)
SELECT
    taxon_id,
    species,
    list(DISTINCT written_taxon_id) AS written_taxon_ids,
    arg_max(id_space, (id_space_row_count, id_space)) AS id_space,
    sum(row_count) AS row_count,
    count(DISTINCT gene_id) AS gene_count
FROM species_gene
GROUP BY ALL
ORDER BY row_count DESC, taxon_id;
