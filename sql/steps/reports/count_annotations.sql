-- The rows of each snapshot of the present series, without NOT and ND rows.
CREATE OR REPLACE TEMP TABLE annotation_count AS
SELECT
    snapshot_id, species, snapshot.name AS snapshot, taken_on, is_present, aspect, year(annotated_on) AS annotation_year,
    if(internal.rank_evidence(category) <= 7, category, 'other') AS evidence_type, count(*) AS annotation_count
FROM history.annotation
JOIN (
    FROM snapshot SEMI JOIN history.present_series USING (taxon_id, id_space) WHERE is_present OR NOT is_stray
) AS snapshot USING (snapshot_id)
-- An id that has become obsolete keeps its aspect from an earlier release.
LEFT JOIN (
    SELECT written_term_id, arg_max(aspect, release_id) AS aspect FROM history.term_resolution GROUP BY written_term_id
) USING (written_term_id)
LEFT JOIN evidence_code USING (evidence)
WHERE NOT is_negated AND evidence != 'ND'
GROUP BY ALL;

SELECT species, snapshot, is_present, aspect, evidence_type, sum(annotation_count) AS annotation_count
FROM annotation_count
GROUP BY species, snapshot, is_present, aspect, evidence_type, taken_on
ORDER BY species, taken_on, snapshot, aspect, internal.rank_evidence(evidence_type);
