-- Returns the rows of $snapshot, of every evidence code, and the family features of its genes.
-- Reads the relations accession_index, gene_index and term_index.
CREATE TEMP TABLE indexed_annotation AS
SELECT
    gene,
    term,
    -- The values of EvidenceCategory.
    CASE
        WHEN term_id = 'GO:0005515' THEN 4
        WHEN evidence IN (SELECT unnest(evidence_in('experimental'))) THEN 0
        WHEN evidence = 'IEA' THEN 1
        WHEN evidence IN ('IBA', 'IBD') THEN 2
        WHEN evidence IN ('ISS', 'ISO', 'ISA') THEN 5
        ELSE 3
    END AS category,
    -- The reference of a computed row describes the program, not the gene.
    if(evidence IN ('IEA', 'IBA', 'IBD'), -1, coalesce(TRY_CAST(regexp_extract(reference, 'PMID:(\d+)', 1) AS INTEGER), -1)) AS pmid,
    if(pmid > 0, pmid::VARCHAR, coalesce(reference, '')) AS reference_key,
    string_split_regex(with_from, '[|,]') AS with_ids,
    evidence IN ('IPI', 'IGI') AS is_interaction,
    if(annotated_on IS NULL, 'inf', greatest($taken_on - annotated_on, 0) / 365.25)::FLOAT AS age
FROM history.annotation
JOIN (FROM history.term_resolution WHERE release_id = release_at($release)) USING (written_term_id)
JOIN term_index USING (term_id)
JOIN accession_index USING (gene_id)
WHERE snapshot_id = (SELECT snapshot_id FROM history.snapshot WHERE name = $snapshot)
    AND NOT is_negated AND evidence != 'ND';

SELECT
    annotated.gene, term, category, (dense_rank() OVER (ORDER BY reference_key) - 1)::INTEGER AS reference, pmid,
    coalesce(partner.gene, -1) AS partner, max(age) AS age
FROM (
    SELECT *, unnest(if(is_interaction AND with_ids IS NOT NULL, with_ids, [NULL])) AS gene_id FROM indexed_annotation
) AS annotated
LEFT JOIN accession_index AS partner USING (gene_id)
GROUP BY annotated.gene, term, category, reference_key, pmid, partner.gene
ORDER BY ALL;

SELECT gene, (dense_rank() OVER (ORDER BY text) - 1)::INTEGER AS feature
FROM (
    SELECT gene, unnest(with_ids) AS text FROM indexed_annotation WHERE category IN (1, 2, 3, 5)
    UNION
    SELECT gene, unnest(families)
    FROM history.listed_gene
    JOIN accession_index USING (gene_id)
    WHERE snapshot_id = (SELECT snapshot_id FROM history.snapshot WHERE name = $snapshot)
    UNION
    SELECT gene, unnest(regexp_extract_all(lower(gene_name), '[a-z]{3,}') || [regexp_extract(symbol, '^\D+')])
    FROM gene_index
    WHERE EXISTS (FROM indexed_annotation)
);
