-- The entry name, Entrez, RefSeq, and Ensembl's genes, transcripts and proteins.
CREATE OR REPLACE TEMP TABLE parsed_id_entry AS
SELECT
    line,
    cell[13] AS taxon,
    NULL::VARCHAR AS symbol,
    ['UniProtKB:' || cell[1]]
        || regexp_extract_all(array_to_string(list_select(cell, [2, 3, 4, 19, 20, 21]), ' '), '[^\s;]+') AS ids,
    len(cell) >= 21 AS is_valid
FROM input_cell;
