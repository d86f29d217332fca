-- An id is copied from other records only if they all have the same value: chapters can share their book's DOI.
CREATE MACRO identify_papers(records) AS TABLE
WITH input_record AS (
    SELECT record_id, pmid, doi, text_key FROM query_table(records)
),
stored_record AS (
    SELECT pmid, doi, text_key FROM history.paper_record
),
ids_by_text AS (
    SELECT text_key, min(pmid) AS pmid, min(doi) AS doi
    FROM stored_record
    GROUP BY ALL
    HAVING min(pmid) IS NOT DISTINCT FROM max(pmid) AND min(doi) IS NOT DISTINCT FROM max(doi)
),
pmid_by_doi AS (
    SELECT stored_record.doi, min(coalesce(stored_record.pmid, ids_by_text.pmid)) AS pmid
    FROM stored_record
    LEFT JOIN ids_by_text USING (text_key)
    GROUP BY ALL
    HAVING count(DISTINCT coalesce(stored_record.pmid, ids_by_text.pmid)) = 1
),
record_with_doi AS (
    SELECT
        record_id, text_key, input_record.pmid AS record_pmid, ids_by_text.pmid AS text_pmid,
        coalesce(input_record.doi, ids_by_text.doi) AS doi
    FROM input_record
    LEFT JOIN ids_by_text USING (text_key)
)
SELECT
    record_id,
    coalesce(record_pmid, pmid_by_doi.pmid, text_pmid) AS pmid,
    coalesce(
        'PMID:' || coalesce(record_pmid, pmid_by_doi.pmid, text_pmid), 'DOI:' || doi, 'TEXT:' || text_key
    ) AS paper_id
FROM record_with_doi
LEFT JOIN pmid_by_doi USING (doi);

COMMENT ON MACRO TABLE identify_papers IS
    'The paper_id of each record of a table: its PMID, else its DOI, else a hash of its text, with missing ids copied from loaded records.';

CREATE MACRO merge_papers() AS TABLE
WITH merged_record AS (
    -- arg_max ignores NULL, so a later record never clears a field.
    SELECT
        paper_id,
        identity.pmid,
        arg_max(doi, record_id) AS doi,
        arg_max(title, record_id) AS title,
        arg_max(year, record_id) AS year,
        arg_max(journal, record_id) AS journal,
        bool_or(is_retracted) AS is_retracted,
        max(record_id) FILTER (abstract IS NOT NULL) AS abstract_record_id,
        max(record_id) FILTER (authors IS NOT NULL) AS authors_record_id,
        max(record_id) FILTER (cited_pmids IS NOT NULL) AS references_record_id,
        list_sort(list(record_id)) AS record_ids
    FROM history.paper_record
    JOIN identify_papers('history.paper_record') AS identity USING (record_id)
    GROUP BY ALL
    -- A deletion applies until a later record has the same PMID.
    HAVING arg_max(is_deleted, record_id) FILTER (paper_record.pmid IS NOT NULL) IS NOT true
)
SELECT * REPLACE (
    is_retracted
        OR coalesce(pmid IN (SELECT unnest(retracted_pmids) FROM history.paper_record), false)
        AS is_retracted
), title IS NOT NULL OR abstract_record_id IS NOT NULL AS has_text
FROM merged_record;

COMMENT ON MACRO TABLE merge_papers IS 'The rows of merged_paper, computed from history.paper_record.';

CREATE TABLE merged_paper AS FROM merge_papers();

COMMENT ON TABLE merged_paper IS
    'One row per paper: its short fields, and the records that supply its long ones. See publication.';
COMMENT ON COLUMN merged_paper.abstract_record_id IS 'Its latest record with an abstract.';
COMMENT ON COLUMN merged_paper.authors_record_id IS 'Its latest record with authors.';
COMMENT ON COLUMN merged_paper.references_record_id IS 'Its latest record with references.';
COMMENT ON COLUMN merged_paper.has_text IS 'Whether it has a title or an abstract.';
COMMENT ON COLUMN merged_paper.record_ids IS 'All its records, oldest first.';
