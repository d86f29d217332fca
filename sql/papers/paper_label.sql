CREATE VIEW internal.annotation_with_paper AS
WITH citing_row AS (
    SELECT
        gene_id, symbol, taxon_id, term_id, aspect, evidence, with_from,
        TRY_CAST(regexp_extract(reference, '(?i)(?:^|\|) *PMID: *(\d+)', 1) AS INTEGER) AS pmid,
        CASE WHEN pmid IS NULL THEN
            nullif(lower(regexp_extract(reference, '(?i)(?:^|\|) *DOI: *([^|]+)', 1)), '')
        END AS doi
    FROM annotation
    WHERE NOT is_negated AND term_id IN (SELECT term_id FROM term_ancestor WHERE distance = 1)
),
pmid_by_doi AS (
    SELECT doi, min(pmid) AS pmid FROM merged_paper GROUP BY ALL HAVING count(*) = 1
)
SELECT
    coalesce('PMID:' || coalesce(citing_row.pmid, pmid_by_doi.pmid), 'DOI:' || doi) AS paper_id,
    coalesce(citing_row.pmid, pmid_by_doi.pmid) AS pmid,
    gene_id, symbol, taxon_id, term_id, aspect, evidence, with_from
FROM citing_row
LEFT JOIN pmid_by_doi USING (doi);

COMMENT ON VIEW internal.annotation_with_paper IS
    'One row per annotation row that is neither negated nor on a root, with the paper that it cites, if any.';

CREATE VIEW paper_annotation AS
SELECT * EXCLUDE with_from
FROM internal.annotation_with_paper
WHERE paper_id IS NOT NULL AND evidence IN (SELECT unnest(evidence_in('direct')));

COMMENT ON VIEW paper_annotation IS
    'One row per annotation row that labels a paper, loaded or not: evidence set direct, neither negated nor on a root.';

CREATE VIEW paper_label AS SELECT DISTINCT paper_id, pmid, term_id, aspect FROM paper_annotation;

COMMENT ON VIEW paper_label IS 'One row per paper and term that curators annotated from it, not propagated.';

CREATE VIEW paper_species AS
SELECT paper_id, taxon_id, species
FROM (SELECT DISTINCT paper_id, taxon_id FROM paper_annotation)
JOIN snapshots_at('present') USING (taxon_id);

COMMENT ON VIEW paper_species IS 'One row per paper and species whose annotations label it.';
