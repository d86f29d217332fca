SET VARIABLE sequence_set_id = (SELECT sequence_set_id FROM history.sequence_set WHERE name = $name);

DELETE FROM history.sequence_hit WHERE getvariable('sequence_set_id') IN (query_set_id, target_set_id);
DELETE FROM history.sequence_search WHERE getvariable('sequence_set_id') IN (query_set_id, target_set_id);
DELETE FROM history.sequence WHERE sequence_set_id = getvariable('sequence_set_id');
DELETE FROM history.sequence_set WHERE name = $name;
