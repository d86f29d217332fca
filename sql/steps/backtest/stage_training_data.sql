-- Stages the files of --kit. Reads only $old and its release. Genes are identified by accession, as in CAFA.
CREATE TEMP MACRO strip_prefix(gene_id) AS substr(gene_id, strpos(gene_id, ':') + 1);
CREATE TEMP MACRO escape_formula(text) AS regexp_replace(text, '^([=+@])', '''\1');

CREATE TEMP TABLE kit_known AS
SELECT escape_formula(strip_prefix(gene_id)), term_id, aspect
FROM backtest_past($old) JOIN term_at($old) USING (term_id)
WHERE is_known
ORDER BY ALL;

CREATE TEMP TABLE kit_annotations AS
SELECT escape_formula(strip_prefix(locus_id)) AS gene, term_id, aspect, is_negated, escape_formula(COLUMNS(['evidence', 'reference', 'with_from']))
FROM annotation_at($old)
JOIN gene_at($old) USING (gene_id)
WHERE term_id IS NOT NULL
ORDER BY ALL;

CREATE TEMP TABLE kit_targets AS
SELECT escape_formula(strip_prefix(gene_id)), escape_formula(symbol)
FROM gene_at($old)
WHERE accession_rank = 1 AND object_class = 'protein-coding'
ORDER BY ALL;

CREATE TEMP TABLE kit_weights AS SELECT term_id, bits FROM information_accretion($old) ORDER BY ALL;

-- The edges that propagation follows, each written as is_a.
CREATE TEMP TABLE kit_ontology AS
SELECT unnest(lines) FROM (
    SELECT '' AS term_id, ['format-version: 1.2', NULL] AS lines
    UNION ALL
    SELECT
        term_id,
        ['[Term]', 'id: ' || term_id, 'name: ' || regexp_replace(name, '\s', ' ', 'g'),
            'namespace: ' || CASE aspect WHEN 'BP' THEN 'biological_process' WHEN 'MF' THEN 'molecular_function' ELSE 'cellular_component' END]
        || coalesce(list('is_a: ' || ancestor_id ORDER BY ancestor_id) FILTER (distance = 1), []) || [NULL]
    FROM term_at($old) JOIN term_ancestor_at($old) USING (term_id)
    GROUP BY term_id, name, aspect
    ORDER BY term_id
);
