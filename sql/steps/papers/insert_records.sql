CREATE OR REPLACE TEMP TABLE id_offset AS
SELECT
    (SELECT coalesce(max(paper_file_id), 0) + 1 FROM history.paper_file) AS paper_file_id,
    (SELECT coalesce(max(record_id), 0) FROM history.paper_record) AS record_id;

INSERT INTO history.paper_record BY NAME
SELECT
    (SELECT record_id FROM id_offset) + row_number() OVER () AS record_id,
    (SELECT paper_file_id FROM id_offset) AS paper_file_id,
    *
FROM read_json($records_path, format = 'newline_delimited', maximum_object_size = $max_record_length, columns = {
    pmid: 'INTEGER', doi: 'VARCHAR', text_key: 'VARCHAR', title: 'VARCHAR', abstract: 'VARCHAR',
    year: 'INTEGER', journal: 'VARCHAR', authors: 'VARCHAR[]', author_ids: 'VARCHAR[]',
    cited_pmids: 'INTEGER[]', retracted_pmids: 'INTEGER[]', is_retracted: 'BOOLEAN',
    is_deleted: 'BOOLEAN'
});

INSERT INTO history.paper_file
SELECT
    paper_file_id, $name, $format, (SELECT max(record_id) FROM history.paper_record) - record_id,
    $file, $sha256, $now
FROM id_offset;

INSERT INTO rejected_row
SELECT $file, unnest($rejected_records::STRUCT(line BIGINT, reason VARCHAR, text VARCHAR)[], recursive := true), $sha256;

-- One DOI under several titles may be a correction, or the chapters of one book.
SELECT min(doi), count(*) OVER ()
FROM history.paper_record
WHERE paper_file_id = (SELECT paper_file_id FROM id_offset) AND pmid IS NULL AND doi IS NOT NULL
GROUP BY doi
HAVING count(DISTINCT lower(left(title, 20))) > 1
LIMIT 1;
