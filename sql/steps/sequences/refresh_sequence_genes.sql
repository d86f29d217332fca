-- Links the sequences to the genes of the present, after deriving their keys anew if $key_inputs_changed.
DELETE FROM internal.sequence_key WHERE $key_inputs_changed;
INSERT INTO internal.sequence_key FROM internal.derive_sequence_keys() WHERE $key_inputs_changed;

TRUNCATE sequence_gene;
INSERT INTO sequence_gene FROM sequence_gene_at('present') ORDER BY sequence_set_id, line, taxon_id, gene_id;
