SELECT
    count(*) AS loaded,
    count(abstract_record_id) AS with_abstract,
    count(*) FILTER (is_retracted) AS retracted,
    (SELECT count(*) FROM knowledge_base) AS in_knowledge_base,
    (SELECT count(*) FROM missing_paper) AS cited_but_without_abstract
FROM merged_paper;
