-- The best hit between each gene of $snapshot and each experimentally annotated gene of the snapshots $others.
-- Reads the relations gene_index and snapshot_sequence. Returns the number of other genes, and the hits.
CREATE TEMP TABLE other_row AS FROM internal.experimental_row($others, $release, $taken_on);

CREATE TEMP TABLE other_gene AS FROM internal.index_other_genes('other_row');

SELECT count(*) AS gene_count FROM other_gene;

SELECT
    gene,
    other,
    max(least(bit_score / (2 * greatest(query.length, target.length)), 1))::FLOAT AS weight,
    max(bit_score) AS bit_score,
    arg_max(identity, (bit_score, identity)) AS identity
FROM history.sequence_hit
JOIN (FROM snapshot_sequence JOIN gene_index USING (gene_id) WHERE snapshot = $snapshot) AS query
    ON query.sequence_set_id = query_set_id AND query.line = query_line
JOIN (FROM snapshot_sequence JOIN other_gene USING (snapshot, gene_id)) AS target
    ON target.sequence_set_id = target_set_id AND target.line = target_line
GROUP BY ALL
ORDER BY gene, other;
