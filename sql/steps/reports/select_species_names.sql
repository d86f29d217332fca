-- The short and the scientific name of each present species, the longest first.
SELECT name, species
FROM (
    SELECT unnest([snapshot.species, scientific_name]) AS name, snapshot.species
    FROM snapshot LEFT JOIN species AS known_species USING (taxon_id)
    WHERE is_present
)
WHERE name IS NOT NULL
ORDER BY length(name) DESC;
