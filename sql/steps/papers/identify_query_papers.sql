-- The paper_id of each record in the parallel lists $pmid, $doi and $text_key, in that order.
CREATE OR REPLACE TEMP TABLE query_paper AS
SELECT
    generate_subscripts($pmid::INTEGER[], 1) AS record_id,
    unnest($pmid::INTEGER[]) AS pmid,
    unnest($doi::VARCHAR[]) AS doi,
    unnest($text_key::VARCHAR[]) AS text_key;

SELECT paper_id FROM identify_papers('query_paper') ORDER BY record_id;
