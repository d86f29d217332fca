-- The names $snapshot and $release identify the inputs, because removing a snapshot or release removes its splits.
SELECT aspect, repeat, split_id
FROM masked_split
WHERE (snapshot, release, evidence_set, seed) = ($snapshot, $release, $evidence_set, $seed);
