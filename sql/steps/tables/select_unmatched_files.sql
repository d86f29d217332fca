-- Returns the tables of the snapshots $checksums of whose ids under half are genes of the snapshot's FASTA files.
WITH listed_locus AS (
    SELECT name, source_file, gene_id, snapshot_file.format, bool_or(snapshot_file.format = 'FASTA') OVER (PARTITION BY name, locus_id) AS has_sequence
    FROM history.listed_gene
    JOIN history.gene USING (snapshot_id, gene_id)
    JOIN history.snapshot USING (snapshot_id)
    JOIN history.snapshot_file ON snapshot_file.snapshot_id = snapshot.snapshot_id AND snapshot_file.file = source_file
    WHERE list_contains($checksums::VARCHAR[], snapshot.sha256)
)
SELECT source_file, count(*) FILTER (has_sequence) AS matched_count, count(*) AS id_count, min(bare_id(gene_id)) FILTER (NOT has_sequence)
FROM listed_locus
WHERE name IN (SELECT name FROM listed_locus WHERE format = 'FASTA')
GROUP BY name, source_file
HAVING 2 * matched_count < id_count
ORDER BY source_file;
