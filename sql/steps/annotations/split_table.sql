-- Creates `table_row`, with one row per line and gene of a table. A field's parameter is its column index, or 0.
SET VARIABLE missing_values = getvariable('null_strings') || $placeholders;
SET VARIABLE default_database = $prefix;

CREATE OR REPLACE TEMP MACRO get_value(cell) AS if(list_contains(getvariable('missing_values'), cell), NULL, cell);
CREATE OR REPLACE TEMP MACRO join_values(cells) AS nullif(array_to_string([get_value(entry) FOR entry IN cells], ' '), '');
CREATE OR REPLACE TEMP MACRO strip_decimal_zero(cell) AS regexp_replace(cell, '^(\d+)\.0$', '\1');
CREATE OR REPLACE TEMP MACRO parse_fasta_id(id) AS regexp_replace(id, '^(?:sp|tr)\|([^|\s]+)\S*$', '\1');
CREATE OR REPLACE TEMP MACRO qualify_id(id) AS if(contains(id, ':'), id, getvariable('default_database') || ':' || id);

-- Extracts the name of a Swiss-Prot hit, and removes Ensembl's source.
CREATE OR REPLACE TEMP MACRO parse_description(cell) AS CASE
    WHEN contains(cell, 'Name: Full=') THEN trim(regexp_extract(cell, 'Name: Full=([^;{^]+)', 1))
    ELSE split_part(cell, ' [Source:', 1)
END;

CREATE OR REPLACE TEMP TABLE table_row AS
WITH gene_row AS (
    SELECT
        line,
        cell,
        strip_decimal_zero(unnest(CASE
            WHEN $tool IS NOT NULL THEN [coalesce(parse_fasta_id(get_value(cell[$gene])), '')]
            ELSE coalesce(nullif(split_ids(get_value(cell[$gene])), []), [''])
        END)) AS gene
    FROM input_cell
    WHERE line >= $first_line AND NOT $is_gene_set
    UNION ALL
    -- The slice keeps a gene set's members from being copied for each of them.
    SELECT line, cell[:2], strip_decimal_zero(unnest([member FOR member IN cell[3:] IF get_value(member) IS NOT NULL]))
    FROM input_cell
    WHERE line >= $first_line AND $is_gene_set
),
named_row AS (
    SELECT
        *,
        -- UniProt lists the symbol first, and then its synonyms and locus tags.
        string_split_regex(get_value(cell[$symbols]), ';?[\s\x{a0}]+') AS names,
        string_split_regex(get_value(cell[$locus_tags]), ';?[\s\x{a0}]+') AS written_locus_tags,
        list_concat(
            names,
            string_split_regex(get_value(cell[$synonym_words]), ';?[\s\x{a0}]+'),
            string_split_regex(get_value(cell[$synonyms]), '\s*[|,]\s*|;\s+'),
            written_locus_tags
        ) AS all_names,
        -- In PANNZER2's anno.out, a row's type determines the meaning of its cells.
        cell[$row_type] AS row_type,
        join_values(list_select(cell, $list_columns::INTEGER[]) || if($tool IS NULL OR $width <= 2, cell[$width + 1:], [])) AS term_list
    FROM gene_row
)
SELECT
    line,
    len(cell) AS width,
    gene,
    coalesce(get_value(cell[$database]) || ':' || gene, qualify_id(gene)) AS gene_id,
    coalesce(strip_decimal_zero(get_value(cell[$taxon])), $taxon_id::VARCHAR, '') AS taxon,
    coalesce(get_value(cell[$symbol]), names[1], if(row_type = 'GN', get_value(cell[$typed_value]), NULL)) AS symbol,
    parse_description(coalesce(
        get_value(cell[$description]), get_value(cell[$gene_name]), if(row_type = 'DE', get_value(cell[$typed_value]), NULL)
    )) AS gene_name,
    nullif(array_to_string([
        name FOR name, position IN all_names
        IF name != coalesce(symbol, '') AND list_position(all_names, name) = position
    ], '|'), '') AS gene_synonyms,
    coalesce(
        written_locus_tags,
        -- Such as PP_4621, b0001, At1g01010 and YAL001C.
        [name FOR name IN names[2:] IF regexp_full_match(name, '\w+_[A-Za-z]*\d{3,}\w*|[A-Za-z]{1,3}\d{4,}[a-z]?|\w+\d[gG]\d{5,}|Y[A-P][LR]\d{3}[WC]\S*')]
    ) AS locus_tags,
    if(row_type IS NULL OR regexp_matches(row_type, '^(BP|MF|CC)'), term_list, NULL) AS listed_terms,
    join_values(list_select(cell, $labelled_columns::INTEGER[])) AS labelled_terms,
    concat_ws(
        '|',
        if(lower(cell[$negated]) IN ('not', 'true', 'yes', '1'), 'NOT', NULL),
        get_value(cell[$qualifier]),
        get_value(cell[$relation_phrase]).replace(' ', '_').regexp_replace('(?i)^not_', 'NOT|')
    ) AS qualifier,
    regexp_replace(strip_decimal_zero(get_value(cell[$reference])), '(^|\|)(\d+)\b', '\1PMID:\2', 'g') AS reference,
    coalesce(get_value(cell[$evidence]), if($tool IS NULL, 'NR', 'IEA')) AS evidence,
    coalesce(get_value(cell[$with_from]), if($signature > 0, 'InterPro:' || get_value(cell[$interpro]), NULL)) AS with_from,
    strftime(try_strptime(cell[$date], ['%d-%m-%Y', '%Y-%m-%d']), '%Y%m%d') AS annotated_on,
    coalesce(get_value(cell[$assigned_by]), $tool) AS assigned_by,
    get_value(cell[$transcript]) AS transcript,
    get_value(cell[$protein]) AS protein,
    cell[$interpro] AS interpro,
    get_value(cell[$pfam]) AS pfam,
    cell[$panther] AS panther,
    cell[$signature] AS signature,
    -- Blast2GO's .annot and PANNZER2's anno.out have EC numbers in the column of GO ids.
    coalesce(cell[$ec], if($tool IS NOT NULL AND (term_list LIKE 'EC:%' OR row_type LIKE 'EC%'), term_list, NULL)) AS ec,
    cell[$kegg] AS kegg,
    nullif(concat_ws(',', cell[$orthogroups], cell[$cog]), '') AS orthogroups,
    CASE
        WHEN regexp_matches(gene, '(?i)GO[:_]\d{7}') THEN 'its gene and its terms are not in columns of their own'
        WHEN width < $min_column_count THEN format('{} columns, not {} or more', width, $min_column_count)
    END AS line_problem
FROM named_row;
