-- The snapshots of the present series, up to the present one. snapshot_id orders those of one date.
CREATE OR REPLACE TEMP TABLE series_snapshot AS
SELECT snapshot_id, name AS snapshot, row_number() OVER (ORDER BY taken_on, snapshot_id) AS position
FROM snapshot
SEMI JOIN history.present_series USING (taxon_id, id_space)
WHERE taxon_id = $taxon_id AND (is_present OR NOT (is_stray OR is_held));

-- The direct terms of the locus $locus_id in each, resolved against the present release.
CREATE OR REPLACE TEMP TABLE snapshot_term AS
WITH accession AS (
    SELECT snapshot_id, gene_id
    FROM history.gene AS snapshot_gene
    LEFT JOIN (FROM internal.present_locus WHERE taxon_id = $taxon_id) AS present_gene USING (gene_id)
    WHERE snapshot_gene.taxon_id = $taxon_id AND coalesce(present_gene.locus_id, snapshot_gene.locus_id) = $locus_id
)
SELECT DISTINCT position, coalesce(term_id, written_term_id) AS term_id, is_negated
FROM history.annotation
SEMI JOIN accession USING (snapshot_id, gene_id)
JOIN series_snapshot USING (snapshot_id)
LEFT JOIN term_resolution USING (written_term_id)
WHERE evidence != 'ND';
