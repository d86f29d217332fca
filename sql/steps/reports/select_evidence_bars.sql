-- One row per bar of the overview's charts, from annotation_count, for the $species_limit species with the most rows.
WITH charted_count AS (
    FROM annotation_count
    WHERE species IN (SELECT species FROM snapshot WHERE is_present ORDER BY row_count DESC, species LIMIT $species_limit)
),
bar_row AS (
    SELECT 'aspect' AS chart, species AS heading, aspect AS label, list_position(['BP', 'MF', 'CC'], aspect) AS position, evidence_type, annotation_count
    FROM charted_count
    WHERE is_present AND aspect IS NOT NULL
    UNION ALL
    SELECT 'snapshot', species, snapshot, dense_rank() OVER (ORDER BY taken_on, snapshot_id), evidence_type, annotation_count
    FROM charted_count
    QUALIFY count(DISTINCT snapshot) OVER (PARTITION BY species) > 1
    UNION ALL
    -- Electronic rows are dated anew with each release.
    SELECT 'year', NULL, annotation_year::VARCHAR, annotation_year, evidence_type, annotation_count
    FROM charted_count
    WHERE is_present AND annotation_year IS NOT NULL AND evidence_type != 'electronic'
),
segment AS (
    SELECT chart, heading, label, position, evidence_type, sum(annotation_count) AS segment_count FROM bar_row GROUP BY ALL
)
SELECT
    chart, heading, label, sum(segment_count) AS total_count,
    list_sort(list({
        'evidence_rank': internal.rank_evidence(evidence_type), 'evidence_type': evidence_type, 'annotation_count': segment_count
    })) AS segments
FROM segment
GROUP BY chart, heading, label, position
ORDER BY chart, heading, position;
