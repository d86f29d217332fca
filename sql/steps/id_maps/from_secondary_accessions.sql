-- UniProt's sec_ac.txt, or its two columns. Neither its prose nor a withdrawn entry is a pair of accessions.
CREATE OR REPLACE TEMP TABLE parsed_id_entry AS
SELECT
    line,
    NULL::VARCHAR AS taxon,
    NULL::VARCHAR AS symbol,
    ['UniProtKB:' || accessions[2], 'UniProtKB:' || accessions[1]] AS ids,
    true AS is_valid
FROM (SELECT line, regexp_extract_all(replace(text, 'UniProtKB:', ''), '\w+') AS accessions FROM numbered_line)
WHERE regexp_full_match(array_to_string(accessions, ' '), '[A-Z]\d[A-Z\d]* [A-Z]\d[A-Z\d]*');
