-- How has the distribution of evidence codes changed between snapshots?
SELECT name AS snapshot, evidence, counts.row_count
FROM history.evidence_count AS counts
JOIN snapshot USING (snapshot_id)
WHERE species = 'fly'
QUALIFY rank() OVER (PARTITION BY name ORDER BY counts.row_count DESC) <= 5
ORDER BY taken_on, counts.row_count DESC;
