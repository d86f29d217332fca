-- Marks the runs $run_ids as pruned, and deletes their gene predictions and the splits that no
-- other run uses. Run it before runs/delete_results.sql, which deletes the metrics that it reads.
CREATE OR REPLACE TEMP TABLE run_to_delete AS SELECT unnest($run_ids::INTEGER[]) AS run_id;

CREATE OR REPLACE TEMP TABLE unused_split AS
SELECT split_id FROM metric GROUP BY ALL HAVING bool_and(run_id IN (FROM run_to_delete));
DELETE FROM masked_term WHERE split_id IN (FROM unused_split);
DELETE FROM masked_split WHERE split_id IN (FROM unused_split);

DELETE FROM gene_prediction WHERE run_id IN (FROM run_to_delete);
DELETE FROM gene_neighbour WHERE run_id IN (FROM run_to_delete);
DELETE FROM internal.term_candidate WHERE run_id IN (FROM run_to_delete);
DELETE FROM internal.gene_link WHERE run_id IN (FROM run_to_delete);
DELETE FROM run_scope WHERE run_id IN (FROM run_to_delete);
UPDATE run SET status = 'pruned' WHERE run_id IN (FROM run_to_delete);
