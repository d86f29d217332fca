CREATE VIEW barred_term AS
SELECT DISTINCT term_id
FROM term_subset
WHERE subset IN (
    'gocheck_do_not_annotate', 'gocheck_do_not_manually_annotate', 'gocheck_obsoletion_candidate'
);

COMMENT ON VIEW barred_term IS
    'One row per term in one of GO''s do-not-annotate or obsoletion-candidate subsets. These terms are never suggested.';
