-- Returns the species, the snapshot and the release that an enrichment of $taxon_id reads.
SELECT coalesce(scientific_name, snapshot.species), snapshot.name, (SELECT name FROM release WHERE release_id = release_at($as_of))
FROM snapshot
SEMI JOIN snapshots_at($as_of) USING (snapshot_id)
LEFT JOIN species USING (taxon_id)
WHERE taxon_id = $taxon_id;
