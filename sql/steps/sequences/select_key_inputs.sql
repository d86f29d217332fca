-- Returns rows that change whenever internal.sequence_key must be derived anew.
SELECT sequence_set_id AS file_id, sha256, NULL AS taxon_id FROM history.sequence_set
UNION ALL
SELECT id_map_id, sha256, taxon_id FROM history.id_map LEFT JOIN history.id_map_species USING (id_map_id)
ORDER BY ALL;
