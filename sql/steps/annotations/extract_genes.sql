-- Creates `parsed_gene` from `table_row`: every valid gene, with or without terms.
-- `parent_id` is NULL if the symbol identifies the gene, the row's own id if it does not, and else the product's gene.
CREATE OR REPLACE TEMP MACRO extract_curies(prefix, cell, pattern) AS
    [prefix || ':' || accession FOR accession IN regexp_extract_all(cell, pattern, 1)];

-- The database of an InterProScan signature. Predictors such as Coils and Phobius have none.
CREATE OR REPLACE TEMP MACRO get_signature_database(accession) AS CASE regexp_extract(accession, '^(G3DSA:|[A-Za-z_]+)\d', 1)
    WHEN 'PF' THEN 'Pfam'
    WHEN 'PTHR' THEN 'PANTHER'
    WHEN 'G3DSA:' THEN 'Gene3D'
    WHEN 'SSF' THEN 'SUPERFAMILY'
    WHEN 'SM' THEN 'SMART'
    WHEN 'PS' THEN 'PROSITE'
    WHEN 'PR' THEN 'PRINTS'
    WHEN 'cd' THEN 'CDD'
    WHEN 'MF_' THEN 'HAMAP'
    WHEN 'PIRSF' THEN 'PIRSF'
    WHEN 'TIGR' THEN 'NCBIfam'
    WHEN 'NF' THEN 'NCBIfam'
    ELSE if(starts_with(accession, 'SFLD'), 'SFLD', NULL)
END;

CREATE OR REPLACE TEMP TABLE parsed_gene AS
WITH valid_row AS NOT MATERIALIZED (
    SELECT *, TRY_CAST(taxon.split_part('|', 1).split_part(':', -1) AS INTEGER) AS written_taxon_id
    FROM table_row
    WHERE line_problem IS NULL AND written_taxon_id IS NOT NULL AND NOT contains(gene, ' ')
        AND regexp_full_match(gene_id, '[^:\pC]+:\PC+')
        -- A row of totals, or of punctuation, below the table.
        AND (coalesce(listed_terms, labelled_terms) IS NOT NULL OR NOT regexp_full_match(gene, 'Total|[[:punct:]]*'))
),
tagged_symbol AS (
    SELECT DISTINCT written_taxon_id, symbol, locus_tags FROM valid_row WHERE len(locus_tags) > 0
),
-- A symbol whose rows have no locus tag in common belongs to several genes.
shared_symbol AS (
    SELECT DISTINCT written_taxon_id, symbol, true AS is_shared
    FROM tagged_symbol AS first_row
    JOIN tagged_symbol AS second_row USING (written_taxon_id, symbol)
    WHERE NOT list_has_any(first_row.locus_tags, second_row.locus_tags)
)
SELECT
    line,
    gene_id,
    written_taxon_id,
    symbol,
    gene_name,
    gene_synonyms,
    list_sort(list_distinct(list_concat(
        extract_curies('InterPro', interpro, '(IPR\d{6})'),
        CASE
            WHEN $tool IS NULL OR regexp_matches(pfam, 'PF\d{5}') THEN extract_curies('Pfam', pfam, '(PF\d{5})')
            WHEN $version_3_column > 0 THEN extract_curies('Pfam', pfam, '([^,\s]+)_\d+_\d+\b')
            ELSE extract_curies('Pfam', pfam, '([^,\s]+)')
        END,
        -- Blast2GO lists the signatures beside InterPro's ids.
        extract_curies('Pfam', interpro, '\b(PF\d{5})'),
        extract_curies('PANTHER', coalesce(panther, interpro), '(PTHR\d+(?::SF\d+)?)'),
        [get_signature_database(signature) || ':' || replace(signature, 'G3DSA:', '')],
        extract_curies('EC', ec, '(\d+(?:\.(?:n?\d+|-)){1,3})'),
        extract_curies('KEGG', kegg, '\b(K\d{5})\b'),
        extract_curies('eggNOG', orthogroups, '([\w.-]+)@'),
        extract_curies('eggNOG', orthogroups, '\b((?:ar)?[CK]OG\d+|ENOG\w+)')
    )))::VARCHAR[] AS families,
    if($tool IS NOT NULL OR is_shared, gene_id, NULL) AS parent_id
FROM valid_row
LEFT JOIN shared_symbol USING (written_taxon_id, symbol)
UNION ALL
SELECT line, qualify_id(parse_fasta_id(product)) AS product_id, written_taxon_id, NULL, NULL, NULL, [], gene_id
FROM (SELECT line, gene_id, written_taxon_id, unnest([transcript, protein]) AS product FROM valid_row WHERE $transcript + $protein > 0)
WHERE product_id != gene_id;
