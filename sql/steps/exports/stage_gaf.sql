-- Only accepted reviews have a reference and an evidence code; predictions get $reference and IEA.
CREATE TEMP TABLE export_candidate AS
SELECT
    gene.taxon_id, source_row.gene_id, term_id, run_id, method, accepted.reference, accepted.evidence, accepted.with_from, decided_at,
    coalesce(
        term_id IN (SELECT term_id FROM term EXCEPT FROM barred_term) AND CASE
            WHEN review_id IS NOT NULL THEN gene.gene_id IS NOT NULL AND accepted.evidence IS NOT NULL
            ELSE object_class = 'protein-coding' AND (gene.taxon_id, gene.gene_id, term_id) NOT IN (SELECT (taxon_id, gene_id, term_id) FROM internal.rejected_gene_term)
        END,
        false
    ) AS is_usable
FROM (
    SELECT review_id, taxon_id, gene_id, term_id, run_id, method
    -- The union supplies the optional columns.
    FROM (FROM exported UNION ALL BY NAME SELECT NULL::INTEGER AS run_id, NULL AS method, NULL::INTEGER AS review_id, NULL::INTEGER AS taxon_id WHERE false)
) AS source_row
LEFT JOIN (SELECT * EXCLUDE taxon_id FROM accepted_annotation) AS accepted USING (review_id, gene_id, term_id)
-- Two species may both have a gene local:g1.
LEFT JOIN gene ON gene.gene_id = source_row.gene_id AND coalesce(gene.taxon_id = source_row.taxon_id, true);

CREATE TEMP TABLE predicted_pair AS
SELECT taxon_id, gene_id, term_id, max(run_id) AS run_id FROM export_candidate WHERE is_usable AND evidence IS NULL GROUP BY ALL;

-- With/from: up to three similar genes that have the term, else such genes of other species, else its nearest ancestor that the gene has, else the root.
CREATE TEMP TABLE prediction_source AS
WITH similar_gene AS (
    SELECT predicted_pair.gene_id, predicted_pair.term_id, array_to_string(arg_max(neighbour_id, (weight, neighbour_id), 3), '|') AS ids
    FROM predicted_pair
    JOIN term USING (term_id)
    JOIN gene_neighbour USING (run_id, taxon_id, aspect, gene_id)
    SEMI JOIN locus_term AS neighbour_term ON neighbour_term.gene_id = neighbour_id AND neighbour_term.term_id = predicted_pair.term_id
    GROUP BY ALL
),
linked_gene AS (
    SELECT taxon_id, gene_id, term_id, array_to_string(arg_max(other_gene_id, (weight, other_gene_id), 3), '|') AS ids
    FROM (
        SELECT predicted_pair.taxon_id, predicted_pair.gene_id, predicted_pair.term_id, other_gene_id, max(weight) AS weight
        FROM predicted_pair
        JOIN internal.gene_link USING (run_id, taxon_id, gene_id)
        SEMI JOIN locus_term AS other_term ON other_term.gene_id = other_gene_id AND other_term.term_id = predicted_pair.term_id
        GROUP BY ALL
    )
    GROUP BY taxon_id, gene_id, term_id
),
ancestor AS MATERIALIZED (
    SELECT gene_id, term_id, ancestor_id, distance FROM predicted_pair JOIN term_ancestor USING (term_id) WHERE distance > 0
),
known_ancestor AS (
    SELECT gene_id, term_id, arg_min(ancestor_id, (is_root, distance, ancestor_id)) AS id
    FROM (SELECT *, ancestor_id NOT IN (SELECT term_id FROM term_ancestor WHERE distance = 1) AS is_root FROM ancestor)
    WHERE is_root OR (gene_id, ancestor_id) IN (SELECT (gene_id, term_id) FROM locus_term)
    GROUP BY ALL
)
SELECT taxon_id, gene_id, term_id, coalesce(similar_gene.ids, linked_gene.ids, known_ancestor.id) AS with_from
FROM predicted_pair
LEFT JOIN similar_gene USING (gene_id, term_id)
LEFT JOIN linked_gene USING (taxon_id, gene_id, term_id)
LEFT JOIN known_ancestor USING (gene_id, term_id);

CREATE TEMP TABLE proposed_annotation AS
SELECT *, $assigned_by AS assigned_by
FROM (
    SELECT taxon_id, gene_id, term_id, $reference AS reference, 'IEA' AS evidence, with_from, $today::DATE AS annotated_on
    FROM prediction_source
    UNION ALL
    SELECT DISTINCT taxon_id, gene_id, term_id, reference, evidence, with_from, decided_at::DATE
    FROM export_candidate
    WHERE is_usable AND evidence IS NOT NULL
);

CREATE TEMP TABLE checked_row AS
SELECT taxon_id, gene_id, qualifier, term_id, reference, evidence, with_from, aspect, annotated_on, assigned_by, rule_numbers
FROM internal.check_new_annotations('proposed_annotation');

CREATE TEMP TABLE header_line AS
SELECT unnest([
    '!gaf-version: 2.2',
    '!generated-by: ' || $assigned_by,
    '!date-generated: ' || $today::VARCHAR,
    '!go-version: http://purl.obolibrary.org/obo/go/releases/' || (SELECT released_on FROM release WHERE is_present) || '/go.owl',
    '!exported-with: go-warehouse ' || $version,
    if(
        count(evidence) = 0,
        '!These are unreviewed computational predictions, not experimental evidence.',
        '!Reviewers accepted these suggestions. Any IEA rows are unreviewed predictions.'
    ),
    '!runs: ' || nullif(escape_cell(array_to_string(list_sort(list(DISTINCT run_id)), ', ')), ''),
    '!methods: ' || nullif(escape_cell(array_to_string(list_sort(list(DISTINCT method)), ', ')), ''),
    '!Derived from the Gene Ontology and its annotations (GO Consortium, CC BY 4.0).'
]) AS text
FROM export_candidate
WHERE is_usable;

DELETE FROM header_line WHERE text IS NULL;

CREATE TEMP VIEW data_line AS
SELECT concat_ws(
    chr(9),
    escape_cell(split_part(gene_id, ':', 1)),
    escape_cell(substr(gene_id, strpos(gene_id, ':') + 1)),
    escape_cell(symbol),
    qualifier,
    term_id,
    escape_cell(reference),
    evidence,
    escape_cell(with_from),
    CASE aspect WHEN 'BP' THEN 'P' WHEN 'MF' THEN 'F' ELSE 'C' END,
    escape_cell(gene_name),
    escape_cell(gene_synonyms),
    escape_cell(coalesce(gene_type, 'gene_product')),
    -- NCBI's id for an unidentified organism stands for a species that the user has named (CUSTOM_TAXON_IDS).
    'taxon:' || if(taxon_id >= 900000000, 32644, taxon_id),
    strftime(annotated_on, '%Y%m%d'),
    assigned_by,
    '',
    ''
) AS text
FROM checked_row
JOIN gene USING (taxon_id, gene_id)
WHERE len(rule_numbers) = 0
ORDER BY taxon_id, gene_id, term_id, reference, evidence;

SELECT format('--reference ''{}'' is not a PMID, DOI or GO_REF, such as GO_REF:0000002.', $reference)
WHERE NOT internal.is_valid_reference($reference);
