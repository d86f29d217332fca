CREATE VIEW locus_term AS
-- Few genes have several accessions, so only their rows are deduplicated.
WITH merged_accession AS NOT MATERIALIZED (
    SELECT accession.gene_id, locus.gene_id AS locus_id, locus.symbol, locus.taxon_id
    FROM gene AS accession
    JOIN gene AS locus ON locus.taxon_id = accession.taxon_id AND locus.gene_id = accession.locus_id
    WHERE accession.locus_id IN (SELECT locus_id FROM gene WHERE accession_rank = 2)
)
FROM gene_term ANTI JOIN merged_accession USING (taxon_id, gene_id)
UNION ALL
SELECT DISTINCT locus_id, merged_accession.symbol, taxon_id, term_id, aspect FROM gene_term JOIN merged_accession USING (taxon_id, gene_id);

COMMENT ON VIEW locus_term IS 'gene_term by gene: one row per locus and term that any of its accessions has.';
COMMENT ON COLUMN locus_term.gene_id IS 'The locus_id of the gene.';

CREATE MACRO locus_term_at(as_of, evidence_set := 'all', under_release := NULL) AS TABLE
FROM locus_term WHERE as_of = 'present' AND evidence_set = 'all' AND under_release IS NULL
UNION ALL
SELECT gene_id, symbol, taxon_id, term_id, aspect
FROM (
    SELECT DISTINCT locus_id AS gene_id, taxon_id, ancestor_id AS term_id, aspect
    FROM direct_term_at(as_of, evidence_set := evidence_set, under_release := under_release)
    JOIN gene_at(as_of) USING (taxon_id, gene_id)
    JOIN term_ancestor_at(coalesce(under_release, as_of)) USING (term_id)
)
JOIN gene_at(as_of) USING (taxon_id, gene_id)
WHERE NOT (as_of = 'present' AND evidence_set = 'all' AND under_release IS NULL);

COMMENT ON MACRO TABLE locus_term_at IS 'The locus_term view for the named snapshot or ''present'', from any evidence set.';
