INSERT INTO eco_mapping
SELECT cell[1], min(cell[2]) FROM input_cell WHERE cell[1] NOT IN (SELECT eco_id FROM eco_mapping) GROUP BY ALL;
