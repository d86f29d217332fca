DELETE FROM history.id_entry WHERE id_map_id = (SELECT id_map_id FROM history.id_map WHERE name = $name);

DELETE FROM history.id_map WHERE name = $name;
