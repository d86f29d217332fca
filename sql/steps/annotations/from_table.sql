-- Maps `table_row`, which has any number of terms per row, to one row per term.
CREATE OR REPLACE TEMP TABLE table_annotation AS
WITH token_row AS (
    SELECT
        *,
        -- Remove InterProScan's source suffix, and Blast2GO's aspect prefix and placeholder.
        regexp_extract_all(regexp_replace(listed_terms, '\(\w+\)|\b[PFC]:|no GO terms', '', 'g'), '[^\s,;|]+') AS tokens,
        regexp_extract_all(labelled_terms, $term_candidate, 1) AS candidates
    FROM table_row
    WHERE listed_terms IS NOT NULL OR labelled_terms IS NOT NULL OR line_problem IS NOT NULL
),
term_row AS (
    SELECT
        * EXCLUDE (tokens, candidates),
        unnest(CASE
            WHEN line_problem IS NOT NULL THEN ['']
            ELSE list_distinct(list_concat(
                [token FOR token IN tokens IF $tool IS NULL OR NOT starts_with(token, 'EC:')],
                CASE
                    -- Text without an id becomes a malformed row.
                    WHEN len(candidates) = 0 THEN [left(labelled_terms, 60)]
                    WHEN $is_gene_set THEN candidates[:1]
                    ELSE candidates
                END
            ))
        END) AS term
    FROM token_row
)
SELECT
    line,
    width,
    $id_space AS id_space,
    build_gaf_cells(
        gene_id,
        symbol := coalesce(symbol, if($id_space = 'table', gene, NULL)),
        qualifier := qualifier,
        term := CASE
            -- A spreadsheet removes all leading zeros.
            WHEN $has_bare_ids AND regexp_full_match(term, '\d{7}|[1-9]\d{0,5}') THEN 'GO:' || lpad(term, 7, '0')
            ELSE replace(term, '_', ':')
        END,
        reference := reference,
        evidence := evidence,
        with_from := with_from,
        name := gene_name,
        synonyms := gene_synonyms,
        taxon := taxon,
        date := annotated_on,
        assigned_by := assigned_by
    ) AS cell,
    CASE
        WHEN line_problem IS NOT NULL THEN line_problem
        WHEN contains(gene, ' ') THEN format('"{}" has a space, so it is no gene id', gene)
        WHEN regexp_matches(labelled_terms, '(^|[\s;,|])NOT[\s|]') AND NOT $is_gene_set
            THEN 'NOT stands among its terms; a negation needs a column named `qualifier`'
        WHEN regexp_matches(labelled_terms, 'GO:\d{7}[\])]?[\s|:=(]+[01]\.\d+\)?\s*($|[,;|])')
            THEN 'its terms have scores, which marks it as results'
        WHEN $is_generic AND $width <= 2 AND NOT regexp_matches(term, '(?i)^GO[:_]')
            THEN format('"{}" is not a GO id; other columns need a header that names them and `gene`', term)
    END AS format_problem
FROM term_row;

DROP TABLE table_row;

CREATE OR REPLACE TEMP VIEW mapped_row AS FROM table_annotation;
