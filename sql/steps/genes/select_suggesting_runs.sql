SELECT taxon_id, species, is_current, parameters
FROM suggesting_run
JOIN run USING (run_id)
JOIN (SELECT taxon_id, species FROM snapshot WHERE is_present) USING (taxon_id)
WHERE coalesce(species = $species::VARCHAR, true) AND list_contains($aspects, aspect);
