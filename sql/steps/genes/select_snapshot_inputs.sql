-- The snapshots that a job reads, each with the release of $as_of: a snapshot's name, or the present.
SELECT
    snapshot.taxon_id,
    snapshot.species,
    snapshot.name,
    snapshot.sha256,
    -- Sequences are undated, so as the present they may use the present of every species.
    if(
        $as_of = 'present' AND snapshot_id IN (SELECT snapshot_id FROM history.snapshot_file WHERE dated IS NULL),
        (SELECT max(taken_on) FROM snapshot WHERE is_present),
        snapshot.taken_on
    ) AS taken_on,
    release.name AS release,
    release.sha256 AS release_sha256,
    -- These id maps determine which accessions of the snapshot belong to one locus.
    (
        SELECT coalesce(list({'name': name, 'sha256': sha256} ORDER BY name), [])
        FROM history.id_map
        WHERE (format = 'isoform_map' AND snapshot.id_space = 'table') OR id_map_id IN (
            SELECT id_map_id FROM history.mapped_id
            WHERE locus_key IS NULL
                AND id IN (SELECT bare_id(gene_id) FROM history.gene WHERE gene.snapshot_id = snapshot.snapshot_id)
        )
    ) AS id_maps,
    snapshot_id IN (SELECT snapshot_id FROM internal.uncurated_snapshot) AS is_uncurated
FROM snapshot
SEMI JOIN snapshots_at($as_of) USING (snapshot_id)
JOIN release ON release.release_id = release_at($as_of)
WHERE $species::VARCHAR IS NULL OR snapshot.species = $species
ORDER BY snapshot.species;
