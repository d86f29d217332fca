-- Returns the species that have isoforms of the map $sha256, which names none. If there is one, the map becomes that species'.
CREATE OR REPLACE TEMP TABLE isoform_species AS
SELECT DISTINCT id_map_id, snapshot.taxon_id, species
FROM history.id_entry
SEMI JOIN (FROM history.id_map WHERE sha256 = $sha256) USING (id_map_id)
JOIN history.listed_gene ON regexp_replace(gene_id, '\.p\d+$', '') = internal.to_local_id(regexp_replace(ids[1], '\.p\d+$', ''))
JOIN history.snapshot USING (snapshot_id);

UPDATE history.id_entry SET taxon_id = (SELECT min(taxon_id) FROM isoform_species)
WHERE id_map_id IN (SELECT id_map_id FROM isoform_species);

SELECT species FROM isoform_species ORDER BY species;
