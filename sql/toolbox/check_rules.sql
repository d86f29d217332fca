CREATE MACRO internal.is_valid_reference(reference) AS regexp_full_match(
    coalesce(reference, '') || '|',
    '((PMID:[1-9]\d*|GO_REF:\d{7}|(?i:DOI):10\.[^\s|]+'
    || '|(PMC|PMCID|AGRICOLA_IND|AGRICOLA_ID|ISBN|Reactome|PAINT_REF|FB|MGI|RGD|ZFIN|TAIR|Xenbase'
    || '|(SGD|WB|CGD|GR|AspGD|dictyBase|DDB|EcoCyc|PB)_REF):[^\s|]+)\|)+'
);

COMMENT ON MACRO internal.is_valid_reference IS
    'Whether each id is a PMID, DOI or GO_REF, or a reference of a model organism or literature database.';

CREATE MACRO internal.check_rules(annotations, as_of) AS TABLE
WITH rule_ancestor AS (
    SELECT term_id, list(ancestor_id) AS ancestor_ids
    FROM term_ancestor_at(as_of)
    WHERE ancestor_id IN ('GO:0003824', 'GO:0032991', 'GO:0044419', 'GO:0043903', 'GO:0018995')
    GROUP BY ALL
),
subsets AS (
    SELECT term_id, list(subset) AS subsets
    FROM history.term_subset
    WHERE release_id = release_at(as_of) AND subset LIKE 'gocheck%'
    GROUP BY ALL
),
row_with_attributes AS (
    SELECT
        source_row.*,
        coalesce(ancestor_ids, []) AS ancestor_ids,
        coalesce(subsets, []) AS subsets,
        term_id NOT IN (SELECT term_id FROM term_ancestor_at(as_of) WHERE distance = 1) AS is_root,
        term_id IN ('GO:0005488', 'GO:0005515') AS is_binding,
        regexp_extract_all(coalesce(with_from, ''), '[^|,]+') AS partners,
        -- An isoform id is mapped to the id of its protein.
        [regexp_replace(partner, '^(UniProtKB:\w+)[-:].*', '\1') FOR partner IN partners] AS partner_genes,
        trim(regexp_replace(coalesce(qualifier, ''), '\bnot\b', ''), '| ') AS relation
    FROM query_table(annotations) AS source_row
    LEFT JOIN rule_ancestor USING (term_id)
    LEFT JOIN subsets USING (term_id)
)
SELECT * EXCLUDE (ancestor_ids, subsets, is_root, is_binding, partners, relation), [code FOR code IN [
    CASE WHEN is_binding AND is_negated THEN 2 END,
    CASE WHEN is_binding AND evidence IN ('IEA', 'ISS', 'ISO', 'ISM', 'ISA', 'IBA', 'RCA') THEN 5 END,
    CASE WHEN evidence IN ('IEP', 'HEP') AND aspect != 'BP' THEN 6 END,
    CASE WHEN evidence = 'IPI' AND list_contains(ancestor_ids, 'GO:0003824') THEN 7 END,
    CASE WHEN list_contains(subsets, 'gocheck_do_not_annotate') AND evidence != 'ND' THEN 8 END,
    CASE WHEN (evidence = 'ND') != is_root THEN 11 END,
    CASE WHEN NOT is_negated AND (taxon_id, term_id) IN (SELECT (taxon_id, term_id) FROM forbidden_term_at(as_of)) THEN 13 END,
    CASE WHEN interacting_taxon_id = written_taxon_id OR (interacting_taxon_id IS NOT NULL AND term_id IS NOT NULL
        AND NOT list_has_any(ancestor_ids, ['GO:0044419', 'GO:0043903', 'GO:0018995'])) THEN 15 END,
    CASE WHEN has_sources AND evidence = 'IC'
        AND (NOT contains(coalesce(with_from, ''), 'GO:') OR list_has_any(partners, [term_id, written_term_id])) THEN 16 END,
    CASE WHEN evidence = 'IDA' AND with_from IS NOT NULL THEN 17 END,
    CASE WHEN has_sources AND evidence = 'IPI' AND with_from IS NULL
        AND NOT (is_complex OR list_contains(ancestor_ids, 'GO:0032991')) THEN 18 END,
    CASE WHEN resolution != 'current' THEN 20 END,
    CASE WHEN TRY_CAST(regexp_extract(reference, '(?i)PMID: *(\d+)', 1) AS INTEGER)
        IN (SELECT pmid FROM publication WHERE is_retracted) THEN 22 END,
    CASE WHEN has_sources AND NOT internal.is_valid_reference(reference) OR regexp_extract(with_from, '\bGO:\d+') NOT IN (
        SELECT '' UNION ALL SELECT written_term_id FROM history.term_resolution WHERE release_id = release_at(as_of)
    ) THEN 27 END,
    CASE WHEN has_sources AND evidence = 'IBA'
        AND (assigned_by = 'GO_Central' AND contains(reference, 'GO_REF:0000033')) IS NOT true THEN 37 END,
    CASE WHEN is_complex AND list_contains(ancestor_ids, 'GO:0032991') THEN 39 END,
    CASE WHEN evidence IN ('IKR', 'IRD', 'IMR') AND NOT is_negated THEN 42 END,
    CASE WHEN term_id IN (SELECT term_id FROM term_ancestor_at(as_of) WHERE ancestor_id IN ('GO:0042803', 'GO:0051260', 'GO:0043621', 'GO:0042802'))
        AND evidence = 'IPI' AND NOT list_contains(partner_genes, gene_id)
        -- An id from another database may denote the same gene.
        AND contains(with_from, split_part(gene_id, ':', 1) || ':') THEN 46 END,
    CASE WHEN evidence IN ('ISS', 'ISA', 'ISO') AND list_contains(partners, gene_id) THEN 50 END,
    CASE WHEN has_relations AND NOT CASE aspect
        WHEN 'MF' THEN relation = 'enables' OR (relation = 'contributes_to' AND NOT is_root)
        WHEN 'BP' THEN relation = 'involved_in'
            OR (relation SIMILAR TO 'acts_upstream_of(_or_within)?(_(positive|negative)_effect)?' AND NOT is_root)
        WHEN 'CC' THEN CASE
            WHEN is_root THEN relation = 'is_active_in'
            WHEN list_contains(ancestor_ids, 'GO:0032991') THEN relation = 'part_of'
            ELSE relation IN ('located_in', 'is_active_in', 'colocalizes_with')
        END
    END THEN 61 END,
    CASE WHEN has_sources AND evidence IN ('ISS', 'ISA', 'ISO') AND with_from IS NULL THEN 63 END,
    CASE WHEN list_contains(subsets, 'gocheck_obsoletion_candidate') THEN 65 END
] IF code IS NOT NULL] AS rule_numbers
FROM row_with_attributes;

COMMENT ON MACRO TABLE internal.check_rules IS
    'The named table of annotation rows, with the rule_numbers that each row violates independently of other rows. The table also requires is_complex, has_sources and has_relations.';

CREATE MACRO internal.check_new_annotations(annotations) AS TABLE
WITH completed_row AS (
    SELECT
        proposed_row.*,
        aspect,
        is_complex,
        CASE
            WHEN aspect = 'MF' THEN 'enables'
            WHEN aspect = 'BP' THEN 'involved_in'
            WHEN term_id IN (SELECT term_id FROM term_ancestor WHERE ancestor_id = 'GO:0032991') THEN 'part_of'
            ELSE 'located_in'
        END AS qualifier,
        term_id AS written_term_id,
        CASE WHEN is_obsolete THEN 'obsolete' ELSE 'current' END AS resolution,
        false AS is_negated,
        taxon_id AS written_taxon_id,
        NULL::INTEGER AS interacting_taxon_id,
        true AS has_sources,
        true AS has_relations
    FROM query_table(annotations) AS proposed_row
    JOIN gene USING (taxon_id, gene_id)
    JOIN term USING (term_id)
)
FROM internal.check_rules('completed_row', 'present');

COMMENT ON MACRO TABLE internal.check_new_annotations IS
    'internal.check_rules for a named table of taxon_id, gene_id, term_id, evidence, reference, with_from and assigned_by, as GAF 2.2 rows of the present.';
