CREATE TEMP TABLE header_line (text VARCHAR);

-- A symbol that a tool took from an orthologue does not identify a gene, so such a species' members are ids.
CREATE TEMP TABLE gmt_member AS
SELECT
    taxon_id, term_id,
    if(
        taxon_id IN (SELECT taxon_id FROM history.listed_gene JOIN snapshots_at('present') USING (snapshot_id) WHERE parent_id IS NOT NULL),
        coalesce(regexp_replace(locus_id, '^local:', ''), member.symbol),
        member.symbol
    ) AS member_name,
    bool_and(coalesce(is_predicted, false)) AS is_predicted,
    min(score) AS score
-- The union supplies the optional columns.
FROM (FROM exported UNION ALL BY NAME SELECT NULL::VARCHAR AS gene_id, NULL::BOOLEAN AS is_predicted, NULL::FLOAT AS score WHERE false) AS member
LEFT JOIN gene USING (taxon_id, gene_id)
WHERE term_id IS NOT NULL
GROUP BY ALL;

CREATE TEMP VIEW data_line AS
SELECT concat_ws(
    chr(9),
    escape_cell(term_id),
    escape_cell(name) || if(
        bool_or(is_predicted),
        format(' [{} of {} genes predicted, lowest score {:.2f}]', count_if(is_predicted), count(*), min(score)::DOUBLE),
        ''
    ),
    string_agg(escape_cell(member_name), chr(9) ORDER BY member_name)
) AS text
FROM gmt_member
LEFT JOIN term USING (term_id)
GROUP BY term_id, name
ORDER BY term_id;

SELECT 'The rows contain several species, but gmt supports one. Choose one with --species.'
FROM gmt_member
HAVING count(DISTINCT taxon_id) > 1;
