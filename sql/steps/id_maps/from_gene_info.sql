CREATE OR REPLACE TEMP TABLE parsed_id_entry AS
SELECT
    line,
    cell[1] AS taxon,
    cell[3] AS symbol,
    ['NCBIGene:' || cell[2], cell[4]] || string_split(cell[6], '|') AS ids,
    len(cell) >= 6 AND regexp_full_match(cell[2], '\d+(\.0)?') AS is_valid
FROM input_cell
-- Two thirds of the human file are regulatory regions, which have no gene product.
WHERE regexp_matches(cell[1], '^\d') AND cell[10] IS DISTINCT FROM 'biological-region';
