-- The loaded papers with text that have the PMID or DOI on each line of $keys, in that order.
WITH paper_key AS (
    SELECT unnest([pmid::VARCHAR, doi]) AS key, paper_id FROM merged_paper WHERE has_text
)
SELECT key, paper_id
FROM unnest(string_split($keys::VARCHAR, chr(10))) WITH ORDINALITY AS requested (key, position)
JOIN paper_key USING (key)
ORDER BY position, paper_id;
