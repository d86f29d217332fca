DELETE FROM history.taxon_statement WHERE taxon_file_id = (SELECT taxon_file_id FROM history.taxon_file WHERE name = $name);

DELETE FROM history.taxon_file WHERE name = $name;
