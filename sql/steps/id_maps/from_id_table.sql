-- A cell may list several ids. An absent column has the index 0.
CREATE OR REPLACE TEMP TABLE parsed_id_entry AS
SELECT * EXCLUDE non_null_count
FROM (
    SELECT
        line,
        coalesce(null_if_missing(cell[$taxon]), $taxon_id::VARCHAR) AS taxon,
        null_if_missing(cell[$symbol]) AS symbol,
        split_ids(regexp_replace(array_to_string(list_select(cell, $ids::INTEGER[]), ','), '\||///', ',', 'g')) AS ids,
        coalesce(array_to_string(cell[$width + 1:], ''), '') = '' AS is_valid,
        list_count([null_if_missing(id) FOR id IN list_select(cell, list_append($ids::INTEGER[], $symbol))]) AS non_null_count
    FROM input_cell
    WHERE line >= $first_line
)
WHERE non_null_count >= 2;
