-- The predicted rows of likely_species for $paper_id. That view is too slow for a page, as it parses every annotation's reference.
SELECT species, probability
FROM (FROM internal.predicted_species WHERE paper_id = $paper_id QUALIFY run_id = max(run_id) OVER ())
JOIN snapshots_at('present') USING (taxon_id)
ORDER BY probability DESC, taxon_id;
