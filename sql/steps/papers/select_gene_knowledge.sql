-- The genes of the species $taxon_ids with their names, and their annotation rows by group of evidence.
CREATE TEMP TABLE worklist_gene_index AS
SELECT
    (row_number() OVER (ORDER BY taxon_id, locus_id) - 1)::INTEGER AS gene,
    list_position($taxon_ids::INTEGER[], taxon_id) - 1 AS species_index,
    taxon_id,
    locus_id,
    coalesce(arg_min(symbol, accession_rank), '') AS symbol,
    coalesce(string_agg(concat_ws('|', symbol, gene_synonyms), '|' ORDER BY accession_rank), '') AS synonyms,
    coalesce(arg_min(gene_name, accession_rank), '') AS full_name
FROM gene
WHERE NOT is_complex AND list_contains($taxon_ids::INTEGER[], taxon_id)
GROUP BY taxon_id, locus_id;

FROM worklist_gene_index ORDER BY gene;

SELECT DISTINCT
    gene_index.gene,
    term_id,
    coalesce(paper_id, '') AS paper_id,
    -- An index of EvidenceGroup.
    CASE
        WHEN evidence IN (SELECT unnest(evidence_in('experimental'))) THEN 0
        WHEN evidence = 'IEA' THEN 1
        WHEN evidence = 'IBA' THEN 2
        ELSE 3
    END AS evidence_group,
    CASE WHEN evidence IN (SELECT unnest(evidence_in('direct'))) THEN evidence ELSE '' END AS direct_evidence
FROM (
    SELECT *, CASE WHEN evidence = 'IBA' THEN [id FOR id IN string_split(with_from, '|') IF id NOT LIKE 'PANTHER:%'] END AS sources
    FROM internal.annotation_with_paper
)
JOIN (SELECT taxon_id, gene_id, locus_id FROM gene) USING (taxon_id, gene_id)
JOIN worklist_gene_index AS gene_index USING (taxon_id, locus_id)
LEFT JOIN (
    -- With/from may name a gene by the id of its model organism database.
    VALUES (3702, 'TAIR'), (6239, 'WB'), (7227, 'FB'), (7955, 'ZFIN'), (10090, 'MGI'), (10116, 'RGD'), (559292, 'SGD')
) AS model_organism (taxon_id, id_prefix) USING (taxon_id)
WHERE evidence != 'ND'
    -- An IBA row that only the gene itself supports repeats its own experiment, and would reveal a hidden paper's row.
    AND NOT coalesce(len(sources) = 1 AND (sources[1] = gene_id OR starts_with(sources[1], id_prefix || ':')), false)
ORDER BY ALL;
