-- Gives the new map the name of its removed predecessor, and deletes the predecessor's rejected rows.
UPDATE history.id_map SET name = $name WHERE name = $temporary_name;

DELETE FROM rejected_row WHERE sha256 NOT IN (SELECT sha256 FROM loaded_file);
