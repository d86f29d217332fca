-- Stores one taxon file. $statements has a line for each statement, with tabs between its fields.
INSERT INTO history.taxon_file
SELECT coalesce(max(taxon_file_id), 0) + 1, $name, $format, $row_count, $file, $sha256, $now FROM history.taxon_file;

INSERT INTO history.taxon_statement
SELECT (SELECT max(taxon_file_id) FROM history.taxon_file), fields[1], fields[2], fields[3]
FROM (SELECT string_split(unnest(string_split($statements::VARCHAR, chr(10))), chr(9)) AS fields);
