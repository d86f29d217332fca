-- Returns a warning for each result whose genes mostly have the term from electronic rows alone, or from one paper alone.
-- The parameters are parallel, newline-separated lists, and $gene_ids is tab-separated within a result.
WITH result_gene AS MATERIALIZED (
    SELECT result, term_id, unnest(string_split(gene_ids, chr(9))) AS gene_id
    FROM (
        SELECT unnest(term_ids) AS term_id, generate_subscripts(term_ids, 1) - 1 AS result, unnest(string_split($gene_ids, chr(10))) AS gene_ids
        FROM (SELECT string_split($term_ids, chr(10)) AS term_ids)
    )
),
direct_source AS (
    SELECT DISTINCT
        locus_id AS gene_id, term_id,
        -- Electronic rows often derive from the paper, so they are no second source.
        CASE WHEN evidence != 'IEA' THEN coalesce(TRY_CAST(regexp_extract(reference, 'PMID:(\d+)', 1) AS INTEGER), 0) END AS pmid
    FROM annotation_at($as_of)
    JOIN gene_at($as_of) USING (taxon_id, gene_id)
    WHERE taxon_id = $taxon_id AND NOT is_negated AND evidence IN (SELECT unnest(evidence_in($evidence)))
        AND locus_id IN (SELECT gene_id FROM result_gene)
),
pair_source AS (
    SELECT gene_id, ancestor_id AS term_id, CASE WHEN count(pmid) = 0 THEN 'IEA' WHEN min(pmid) = max(pmid) THEN 'PMID:' || nullif(min(pmid), 0) END AS source
    FROM direct_source
    JOIN (FROM term_ancestor_at($as_of) WHERE ancestor_id IN (SELECT term_id FROM result_gene)) USING (term_id)
    GROUP BY ALL
),
source_count AS (
    SELECT result, source, count(*) AS gene_count, sum(count(*)) OVER (PARTITION BY result) AS total_count
    FROM result_gene
    LEFT JOIN pair_source USING (gene_id, term_id)
    GROUP BY result, source
)
SELECT result, format('{} of {} genes only by {}', gene_count, total_count, source)
FROM source_count
WHERE source IS NOT NULL AND 2 * gene_count > total_count AND gene_count > 1;
