CREATE MACRO internal.extract_relation(qualifier) AS nullif(regexp_replace(qualifier, '^not(\||$)|\|not$', ''), '');

COMMENT ON MACRO internal.extract_relation IS 'A qualifier without NOT; NULL if it has no relation.';

CREATE MACRO internal.extract_weak_relation(qualifier) AS
    nullif(regexp_extract(qualifier, 'contributes_to|colocalizes_with|acts_upstream\w*'), '');

COMMENT ON MACRO internal.extract_weak_relation IS
    'The relation of a qualifier if it states less than that the gene has the term, as colocalizes_with does; else NULL.';

CREATE MACRO internal.rank_evidence(category) AS coalesce(list_position(
    ['experimental', 'high-throughput', 'author', 'curator', 'phylogenetic', 'computational', 'electronic'], category
), 8);

COMMENT ON MACRO internal.rank_evidence IS 'The display order of a category of evidence_code, from 1. Ranks 1 and 2 are experiments.';
