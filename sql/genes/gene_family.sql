CREATE VIEW gene_family AS
SELECT DISTINCT locus.gene_id, locus.symbol, locus.taxon_id, unnest(families) AS family_id
FROM history.listed_gene
JOIN snapshots_at('present') USING (snapshot_id)
JOIN gene AS accession USING (taxon_id, gene_id)
JOIN gene AS locus ON locus.taxon_id = accession.taxon_id AND locus.gene_id = accession.locus_id;

COMMENT ON VIEW gene_family IS 'One row per gene of the present and domain, family or orthogroup that a loaded table gives it.';
COMMENT ON COLUMN gene_family.gene_id IS 'The locus_id of the gene.';
COMMENT ON COLUMN gene_family.family_id IS 'Such as InterPro:IPR000719, Pfam:PF00069 or eggNOG:COG0515.';
