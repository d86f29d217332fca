-- Records which of $pmids are in the files with $checksums, and returns the others.
DELETE FROM history.pubmed_request WHERE pmid IN (SELECT unnest($pmids::INTEGER[]));

INSERT INTO history.pubmed_request
SELECT
    request.pmid,
    request.pmid IN (
        SELECT pmid
        FROM history.paper_record
        JOIN history.paper_file USING (paper_file_id)
        WHERE list_contains($checksums::VARCHAR[], sha256) AND pmid IS NOT NULL
    ),
    $requested_at
FROM unnest($pmids::INTEGER[]) AS request (pmid);

SELECT pmid FROM history.pubmed_request
WHERE NOT is_found AND pmid IN (SELECT unnest($pmids::INTEGER[]))
ORDER BY pmid;
