-- Stores `parsed_id_entry` as one id map, and returns the counts of stored and malformed entries.
SET VARIABLE id_map_id = (SELECT coalesce(max(id_map_id), 0) + 1 FROM history.id_map);

INSERT INTO history.id_entry
SELECT
    getvariable('id_map_id'),
    line,
    coalesce(taxon_alias.taxon_id, TRY_CAST(taxon AS INTEGER)),
    null_if_missing(symbol),
    [id FOR id IN ids IF null_if_missing(id) IS NOT NULL]
FROM parsed_id_entry
LEFT JOIN (SELECT taxon_id, unnest(other_taxon_ids) AS other_id FROM species) AS taxon_alias
    ON other_id = TRY_CAST(taxon AS INTEGER)
WHERE is_valid AND (len($taxa::INTEGER[]) = 0 OR taxon IS NULL OR list_contains($taxa::INTEGER[], TRY_CAST(taxon AS INTEGER)))
ORDER BY line;

INSERT INTO history.id_map
SELECT getvariable('id_map_id'), $name, $format, count(*), $file, $sha256, $now
FROM history.id_entry
WHERE id_map_id = getvariable('id_map_id');

INSERT INTO rejected_row
SELECT $file, line, 'it lacks or exceeds the columns of its format', text, $sha256
FROM parsed_id_entry
JOIN numbered_line USING (line)
WHERE NOT is_valid
ORDER BY line;

SELECT
    (SELECT row_count FROM history.id_map WHERE name = $name) AS entry_count,
    count(*) FILTER (NOT is_valid) AS malformed_count,
    min(line) FILTER (NOT is_valid) AS first_malformed_line
FROM parsed_id_entry;
