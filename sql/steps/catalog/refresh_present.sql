-- A species keeps its series while that has a snapshot; otherwise it gets the first one loaded.
DELETE FROM history.present_series AS series
WHERE NOT EXISTS (
    FROM history.snapshot AS stored
    WHERE stored.taxon_id = series.taxon_id AND stored.id_space = series.id_space
);

INSERT INTO history.present_series
SELECT taxon_id, arg_min(id_space, (row_count = 0, snapshot_id))
FROM history.snapshot
ANTI JOIN history.present_series USING (taxon_id)
GROUP BY ALL;

-- A release is held only while no present snapshot uses it.
UPDATE history.release SET is_held = false
WHERE is_held AND (NOT EXISTS (FROM held_snapshot) OR name IN (SELECT release FROM snapshot WHERE is_present));

TRUNCATE gene;
INSERT INTO gene FROM derive_genes('present') ORDER BY taxon_id, gene_id;

TRUNCATE gene_successor;
INSERT INTO gene_successor FROM internal.derive_gene_successors();

TRUNCATE history.id_map_species;
INSERT INTO history.id_map_species FROM internal.infer_id_map_species();

TRUNCATE gene_xref;
INSERT INTO gene_xref FROM gene_xref_at('present');

TRUNCATE gene_term;
INSERT INTO gene_term FROM gene_term_at('present');

TRUNCATE ruled_out_term;
INSERT INTO ruled_out_term FROM ruled_out_term_at('present');

TRUNCATE forbidden_term;
INSERT INTO forbidden_term FROM forbidden_term_at('present');

TRUNCATE internal.term_gene_count;
INSERT INTO internal.term_gene_count FROM internal.count_term_genes();
