-- Matches the view `submitted` to the relations accession_index and term_index.
-- Returns the matched predictions, and a summary of the ids that match nothing.
CREATE TEMP TABLE matched_gene AS
WITH gene_key AS (
    SELECT gene, unnest([gene_id, substr(gene_id, strpos(gene_id, ':') + 1)]) AS key, 1 AS priority FROM accession_index
    UNION ALL
    SELECT gene, xref, 2 FROM accession_index JOIN gene_xref_at($old) USING (gene_id) WHERE internal.is_uniprot_accession(xref)
)
SELECT written_gene, CASE WHEN count(DISTINCT gene) = 1 THEN min(gene) END AS gene
FROM (
    FROM (SELECT DISTINCT written_gene FROM submitted)
    LEFT JOIN gene_key ON lower(key) = lower(written_gene)
    QUALIFY rank() OVER (PARTITION BY written_gene ORDER BY priority) = 1
)
GROUP BY ALL;

CREATE TEMP TABLE matched_term AS
SELECT written_term_id, term_id, term
FROM (SELECT DISTINCT written_term_id FROM submitted)
LEFT JOIN (SELECT written_term_id, term_id FROM history.term_resolution WHERE release_id = release_at($old)) USING (written_term_id)
LEFT JOIN term_index USING (term_id);

SELECT gene, term, score
FROM submitted
JOIN matched_gene USING (written_gene)
JOIN matched_term USING (written_term_id)
WHERE gene IS NOT NULL AND term IS NOT NULL;

SELECT kind, count(*) FILTER (is_unmatched) AS unmatched_count, count(*) AS id_count,
    array_to_string(min(id, 10) FILTER (is_unmatched), ', ') || if(unmatched_count > 10, ' and so on', '') AS examples
FROM (
    SELECT 'gene' AS kind, written_gene AS id, gene IS NULL AS is_unmatched FROM matched_gene
    UNION
    SELECT 'term', written_term_id, term_id IS NULL FROM matched_term
)
GROUP BY kind
HAVING unmatched_count > 0
ORDER BY kind;
