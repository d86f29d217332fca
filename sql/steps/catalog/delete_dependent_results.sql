-- Deletes the gene predictions and splits that depend on the removed file $name. Returns the run ids
-- whose other results are to be deleted, the count of deleted predictions, and the withdrawn runs.
CREATE OR REPLACE TEMP TABLE affected_run AS
-- Tuned exponents are a setting, which remains valid without the file.
SELECT run_id FROM run_input JOIN run USING (run_id)
WHERE name = $name AND run_input.kind NOT IN ('method', 'model') AND run.kind != 'tune';
CREATE OR REPLACE TEMP TABLE affected_scope AS
FROM run_scope
WHERE $name IN (snapshot, release) OR run_id IN (SELECT run_id FROM backtest SEMI JOIN affected_run USING (run_id));

CREATE OR REPLACE TEMP TABLE deleted_prediction_count AS
SELECT (SELECT coalesce(sum(prediction_count), 0) FROM affected_scope) + count(*)
FROM paper_prediction
SEMI JOIN affected_run USING (run_id);

-- A prediction for several species keeps the others. Any other run loses all its rows.
DELETE FROM gene_prediction AS prediction
USING affected_scope AS scope
WHERE prediction.run_id = scope.run_id AND prediction.taxon_id = scope.taxon_id;
DELETE FROM gene_neighbour WHERE (run_id, taxon_id) IN (SELECT (run_id, taxon_id) FROM affected_scope);
DELETE FROM internal.term_candidate WHERE (run_id, taxon_id) IN (SELECT (run_id, taxon_id) FROM affected_scope);
DELETE FROM internal.gene_link WHERE (run_id, taxon_id) IN (SELECT (run_id, taxon_id) FROM affected_scope);
DELETE FROM run_scope WHERE (run_id, taxon_id) IN (SELECT (run_id, taxon_id) FROM affected_scope);

DELETE FROM masked_term
WHERE split_id IN (SELECT split_id FROM masked_split WHERE $name IN (snapshot, release));
DELETE FROM masked_split WHERE $name IN (snapshot, release);

DELETE FROM rejected_row WHERE sha256 NOT IN (SELECT sha256 FROM loaded_file UNION SELECT sha256 FROM history.snapshot_file);

UPDATE run SET status = 'withdrawn'
WHERE run_id IN (FROM affected_run EXCEPT SELECT run_id FROM run_scope) AND kind != 'refresh';

SELECT
    (SELECT coalesce(list(run_id), []) FROM affected_run),
    (FROM deleted_prediction_count),
    string_agg(run_id || ': ' || kind, ', ' ORDER BY run_id)
FROM run
SEMI JOIN affected_run USING (run_id)
WHERE status = 'withdrawn';
