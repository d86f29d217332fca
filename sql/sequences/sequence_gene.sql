CREATE MACRO sequence_gene_at(as_of) AS TABLE
WITH gene_key AS (
    SELECT
        snapshot_id, taxon_id, locus_id, object_class = 'protein-coding' AS is_protein_coding,
        unnest(['id:' || bare_id(gene_id), 'symbol:' || symbol] || locus_keys) AS key
    FROM history.gene
    SEMI JOIN snapshots_at(as_of) USING (snapshot_id)
),
own_sequence_set AS (
    SELECT snapshot_id, list(sequence_set_id) AS own_set_ids
    FROM history.snapshot_file
    LEFT JOIN history.sequence_set USING (sha256)
    WHERE format = 'FASTA'
    GROUP BY snapshot_id
),
candidate AS (
    SELECT sequence_set_id, line, sequence_id, length, gene_key.taxon_id, tier, is_name, locus_id
    FROM internal.sequence_key
    JOIN gene_key USING (key)
    LEFT JOIN own_sequence_set USING (snapshot_id)
    WHERE coalesce(sequence_key.taxon_id = gene_key.taxon_id, true) AND (is_protein_coding OR NOT is_name)
        -- Another assembly of the species has the same ids, such as g1.t1, for other proteins.
        AND coalesce(list_contains(own_set_ids, sequence_set_id), true)
),
unambiguous_candidate AS (
    FROM candidate
    WINDOW same_tier AS (PARTITION BY sequence_set_id, line, tier)
    QUALIFY NOT is_name OR min(locus_id) OVER same_tier = max(locus_id) OVER same_tier
)
SELECT DISTINCT sequence_set_id, line, sequence_id, length, locus_id AS gene_id, taxon_id
FROM unambiguous_candidate
QUALIFY tier = min(tier) OVER (PARTITION BY sequence_set_id, line);

COMMENT ON MACRO TABLE sequence_gene_at IS
    'One row per loaded sequence and gene of the named snapshot or ''present'' that encodes it. gene_id is the locus_id.';

CREATE TABLE sequence_gene AS FROM sequence_gene_at('present');

COMMENT ON TABLE sequence_gene IS
    'One row per loaded sequence and gene of the present that encodes it. A sequence belongs to the genes that have its id, else an id that an id map gives it, else, within its species, to the one gene that has its locus tag or symbol.';
COMMENT ON COLUMN sequence_gene.gene_id IS 'The locus_id of the gene.';
