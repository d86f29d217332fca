CREATE MACRO internal.count_term_genes() AS TABLE
WITH species_count AS (
    SELECT taxon_id, term_id, count(*) AS gene_count
    FROM locus_term
    SEMI JOIN (FROM gene WHERE object_class = 'protein-coding') USING (taxon_id, gene_id)
    GROUP BY taxon_id, term_id
),
direct_count AS (
    SELECT taxon_id, term_id, count(DISTINCT gene_id) AS direct_count FROM annotation WHERE NOT is_negated GROUP BY ALL
),
-- A species that was loaded as a FASTA file may have no terms, so the genes of every annotated species count for it.
counted_species AS (
    SELECT
        target.taxon_id AS target_id, source.taxon_id, sum(source.gene_count) OVER (PARTITION BY target.taxon_id) AS species_gene_count,
        target.snapshot_id IN (SELECT snapshot_id FROM history.snapshot_file WHERE format = 'FASTA') AS is_pooled
    FROM snapshot AS target, snapshot AS source
    WHERE target.is_present AND source.is_present AND source.row_count > 0 AND (is_pooled OR source.taxon_id = target.taxon_id)
),
term_count AS (
    SELECT
        target_id AS taxon_id, term_id, species_gene_count, is_pooled,
        sum(gene_count)::BIGINT AS gene_count, coalesce(sum(direct_count), 0) AS direct_count
    FROM counted_species
    JOIN species_count USING (taxon_id)
    LEFT JOIN direct_count USING (taxon_id, term_id)
    GROUP BY ALL
)
SELECT
    taxon_id,
    term_id,
    gene_count,
    -- In a small gene set, no term is frequent enough to be uninformative.
    gene_count > greatest(0.05 * species_gene_count, 100) AS is_common,
    -- Of an unannotated gene, even "nucleus" is informative.
    (is_common AND NOT (is_pooled AND direct_count > 0.2 * gene_count AND term_id != 'GO:0005515')) OR is_root AS is_general,
    gene_count <= greatest(0.02 * species_gene_count, 100) AND NOT is_general AS is_specific,
    gene_count > 100 AND direct_count < 0.03 * gene_count AS is_grouping
FROM (SELECT *, term_id NOT IN (SELECT term_id FROM term_ancestor WHERE distance = 1) AS is_root FROM term_count);

COMMENT ON MACRO TABLE internal.count_term_genes IS 'The rows of internal.term_gene_count, computed from the present.';

CREATE TABLE internal.term_gene_count AS FROM internal.count_term_genes();

COMMENT ON TABLE internal.term_gene_count IS 'One row per species and term that one of its protein-coding genes has, by any evidence.';
COMMENT ON COLUMN internal.term_gene_count.is_common IS 'Whether over 5% of the genes, and over 100, have the term.';
COMMENT ON COLUMN internal.term_gene_count.is_general IS
    'Whether the term is a root or is common. For a species that was loaded as FASTA, a common term that curators often use directly is not general.';
COMMENT ON COLUMN internal.term_gene_count.is_specific IS 'Whether at most 2% of the genes, or at most 100, have the term.';
COMMENT ON COLUMN internal.term_gene_count.is_grouping IS 'Whether over 100 genes have the term, and under 3% of them directly.';
