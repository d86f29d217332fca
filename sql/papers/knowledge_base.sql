CREATE MACRO knowledge_base_of(in_species) AS TABLE
SELECT paper_id, pmid, title, year, abstract_record_id IS NOT NULL AS has_abstract
FROM merged_paper
WHERE has_text
    AND NOT is_retracted
    AND paper_id IN (
        SELECT paper_id FROM paper_species
        WHERE in_species IS NULL OR species = find_species(in_species)
    );

COMMENT ON MACRO TABLE knowledge_base_of IS 'The knowledge base of one species, or of all for NULL.';

CREATE VIEW knowledge_base AS FROM knowledge_base_of(NULL);

COMMENT ON VIEW knowledge_base IS
    'One row per paper that the paper methods train on: labelled, with text, and not retracted.';

CREATE VIEW missing_paper AS
SELECT
    paper_id, label.pmid, count(*) AS label_count,
    bool_or(paper.title IS NOT NULL) AS has_title,
    CASE WHEN NOT is_found THEN 'nothing' WHEN is_found AND paper.pmid IS NOT NULL THEN 'no abstract' END AS pubmed_has
FROM paper_label AS label
LEFT JOIN merged_paper AS paper USING (paper_id)
LEFT JOIN history.pubmed_request AS request ON request.pmid = label.pmid
WHERE paper.abstract_record_id IS NULL
GROUP BY ALL;

COMMENT ON VIEW missing_paper IS 'One row per labelled paper whose abstract is not loaded.';
COMMENT ON COLUMN missing_paper.pubmed_has IS
    'nothing, or no abstract, if the paper has been requested from PubMed. Such a paper is fetched again only by its PMID.';
COMMENT ON COLUMN missing_paper.has_title IS 'Whether its title is loaded, which puts it in the knowledge base.';
