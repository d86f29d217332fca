-- The values that determine the names and the annotation rows of the present's genes.
SELECT sha256 FROM loaded_file WHERE kind = 'id_map' OR name IN (SELECT name FROM snapshot WHERE is_present)
UNION ALL
SELECT unnest(evidence_in('experimental'))
ORDER BY ALL;
