-- internal.describe_listed_objects reads each entry as an isoform and its gene.
CREATE OR REPLACE TEMP TABLE parsed_id_entry AS
SELECT
    line, $taxon_id::VARCHAR AS taxon, NULL::VARCHAR AS symbol, [cell[$isoform], cell[$gene]] AS ids,
    coalesce(array_to_string(cell[3:], ''), '') = '' AS is_valid
FROM input_cell
WHERE line >= $first_line AND null_if_missing(cell[1]) IS NOT NULL AND null_if_missing(cell[2]) IS NOT NULL;
