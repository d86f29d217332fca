-- Casts and validates `mapped_row`, which has GAF's cells. `problem` is the reason why a row is malformed.
CREATE OR REPLACE TEMP TABLE parsed_row AS
SELECT
    line,
    width,
    id_space,
    cell[1] || ':' || cell[2] AS gene_id,
    nullif(cell[3], '') AS symbol,
    nullif(lower(cell[4]), '') AS qualifier,
    coalesce(regexp_matches(qualifier, '(^|[^a-z])not($|[^a-z])'), false) AS is_negated,
    upper(cell[5]) AS written_term_id,
    nullif(cell[6], '') AS reference,
    upper(cell[7]) AS evidence,
    nullif(cell[8], '') AS with_from,
    nullif(cell[9], '') AS written_aspect,
    nullif(cell[10], '') AS gene_name,
    nullif(cell[11], '') AS gene_synonyms,
    nullif(cell[12], '') AS gene_type,
    TRY_CAST(cell[13].split_part('|', 1).split_part(':', -1) AS INTEGER) AS written_taxon_id,
    TRY_CAST(nullif(cell[13].split_part('|', 2), '').split_part(':', -1) AS INTEGER)
        AS interacting_taxon_id,
    try_strptime(cell[14], ['%Y%m%d', '%Y-%m-%d'])::DATE AS annotated_on,
    nullif(cell[15], '') AS assigned_by,
    nullif(cell[16], '') AS extension,
    nullif(cell[17], '') AS product_form,
    CASE
        WHEN format_problem IS NOT NULL THEN format_problem
        WHEN cell[1] = '' OR cell[2] = '' THEN 'no database or no gene id'
        WHEN NOT regexp_full_match(gene_id, '\PC+')
            THEN 'an invisible character in the gene id'
        WHEN NOT regexp_full_match(written_term_id, 'GO:\d{7}')
            THEN format('"{}" is not a GO id', cell[5])
        WHEN evidence NOT IN (SELECT evidence_code.evidence FROM evidence_code)
            THEN format('"{}" is not an evidence code', cell[7])
        WHEN NOT regexp_full_match(cell[13], '(?i)((NCBI)?taxon:)?\d{1,9}(\|((NCBI)?taxon:)?\d{1,9})*')
            THEN format('"{}" is not a taxon', cell[13])
        WHEN cell[14] != '' AND
            (annotated_on IS NULL OR NOT regexp_full_match(cell[14], '\d{4}-?\d\d-?\d\d'))
            THEN format('"{}" is not a date as YYYYMMDD', cell[14])
    END AS problem
FROM mapped_row;

SELECT
    -- A line of a table may give several rows, and counts once.
    count(DISTINCT line) AS row_count,
    count(DISTINCT line) FILTER (problem IS NOT NULL) AS malformed_count,
    arg_min('line ' || line || ': ' || problem, line) AS first_problem,
    arg_max(width, line) AS last_width,
    -- The minimum width of the valid rows before the last line.
    coalesce(min(width) FILTER (problem IS NULL AND line < (SELECT max(line) FROM parsed_row)), $min_column_count)
        AS min_valid_width,
    max(annotated_on) FILTER (problem IS NULL AND annotated_on <= $today) AS newest_date
FROM parsed_row;
