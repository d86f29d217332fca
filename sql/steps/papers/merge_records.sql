-- Rebuilds `merged_paper`. If a paper's id changes to a PMID, its predictions are updated to that id.
CREATE OR REPLACE TEMP TABLE previous_paper AS SELECT paper_id, record_ids[-1] AS record_id FROM merged_paper;

TRUNCATE merged_paper;
INSERT INTO merged_paper FROM merge_papers() ORDER BY pmid, paper_id;

CREATE OR REPLACE TEMP TABLE paper_id_change AS
SELECT previous_paper.paper_id AS old_id, merged.paper_id AS new_id
FROM previous_paper
JOIN (SELECT paper_id, unnest(record_ids) AS record_id FROM merged_paper) AS merged USING (record_id);

-- If a run has predictions for two papers that are now merged, keep those of only one.
DELETE FROM paper_prediction
WHERE (run_id, paper_id) IN (
    SELECT (run_id, old_id)
    FROM (SELECT DISTINCT run_id, paper_id AS old_id FROM paper_prediction)
    JOIN paper_id_change USING (old_id)
    QUALIFY row_number() OVER (PARTITION BY run_id, new_id ORDER BY old_id != new_id, old_id) > 1
);

UPDATE paper_prediction SET paper_id = new_id FROM paper_id_change WHERE paper_id = old_id AND old_id != new_id;
