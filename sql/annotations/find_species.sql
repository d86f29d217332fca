CREATE MACRO find_species(text) AS CASE WHEN text IS NOT NULL THEN coalesce(
    (
        SELECT min(loaded_snapshot.species)
        FROM history.snapshot AS loaded_snapshot
        LEFT JOIN species AS known_species USING (taxon_id)
        WHERE lower(trim(text::VARCHAR)) IN (loaded_snapshot.species, lower(known_species.scientific_name))
            OR list_contains(
                list_append(known_species.other_taxon_ids, loaded_snapshot.taxon_id),
                TRY_CAST(regexp_replace(text::VARCHAR, '(?i)^(ncbi)?taxon[-:]', '') AS INTEGER)
            )
    ),
    error('No loaded species is named ' || text)
) END;

COMMENT ON MACRO find_species IS
    'The short name of the loaded species that has this short name, scientific name or taxon id.';
