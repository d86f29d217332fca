SELECT
    gene_id, aspect, nullif(concat_ws(' ', if(is_negated, 'NOT', NULL), internal.extract_relation(qualifier)), '') AS relation,
    name, term_id, evidence, evidence_name, evidence_type, reference, with_from, extension, assigned_by, annotated_on
FROM gene_annotation
ORDER BY
    term_id = 'GO:0005515', evidence_rank, list_position(['BP', 'MF', 'CC'], aspect), lower(name), annotated_on DESC,
    source_file, line;
