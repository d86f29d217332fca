CREATE VIEW publication AS
SELECT
    paper.paper_id, paper.pmid, paper.doi, paper.title, record.abstract, paper.year, paper.journal,
    paper.is_retracted
FROM merged_paper AS paper
LEFT JOIN history.paper_record AS record ON record.record_id = paper.abstract_record_id;

COMMENT ON VIEW publication IS 'One row per paper, with each field from its latest record that has it.';

CREATE VIEW authorship AS
SELECT
    paper.paper_id,
    generate_subscripts(record.authors, 1) AS position,
    unnest(record.author_ids) AS author_id,
    unnest(record.authors) AS name
FROM merged_paper AS paper
JOIN history.paper_record AS record ON record.record_id = paper.authors_record_id;

COMMENT ON VIEW authorship IS 'One row per paper and author.';
COMMENT ON COLUMN authorship.position IS 'Position in the list of authors, from 1.';
COMMENT ON COLUMN authorship.name IS 'The name as written in this paper.';

CREATE VIEW author AS
SELECT author_id, arg_max(name, (length(name), name)) AS name, count(DISTINCT paper_id) AS paper_count
FROM authorship
GROUP BY author_id;

COMMENT ON VIEW author IS 'One row per surname and initials. Authors with the same surname and initials are merged.';
COMMENT ON COLUMN author.name IS 'The longest variant of the name.';

CREATE VIEW citation AS
SELECT paper_id, 'PMID:' || cited_pmid AS cited_paper_id, cited_pmid
FROM (
    SELECT paper.paper_id, unnest(record.cited_pmids) AS cited_pmid
    FROM merged_paper AS paper
    JOIN history.paper_record AS record ON record.record_id = paper.references_record_id
);

COMMENT ON VIEW citation IS 'One row per paper and reference of it that has a PMID, loaded or not.';
COMMENT ON COLUMN citation.cited_paper_id IS 'The paper_id of the reference.';
COMMENT ON COLUMN citation.cited_pmid IS 'The PMID of the reference.';
