CREATE MACRO compare_enrichment(
    genes, old, background := ['*'], evidence_set := 'all', as_of := 'present', min_size := NULL, max_size := NULL, max_fdr := 0.05
) AS TABLE
WITH compared_list AS MATERIALIZED (
    SELECT list(('', gene_text)) AS pairs FROM (SELECT unnest(genes::VARCHAR[]) AS gene_text)
),
new_lists AS MATERIALIZED (
    FROM internal.match_lists((SELECT pairs FROM compared_list), background, (SELECT taxon_id FROM snapshots_at(old)), as_of)
),
new_member AS MATERIALIZED (
    SELECT '' AS list_name, entry.gene_id AS gene_id FROM (SELECT unnest(matches) AS entry FROM new_lists)
),
-- The genes are looked up in the new snapshot and followed back, as symbols and ids change.
old_accession AS MATERIALIZED (
    SELECT old_gene.gene_id AS old_id, new_gene.gene_id AS new_id
    FROM match_loci(old, as_of) AS old_gene
    JOIN gene_at(as_of) AS new_gene ON new_gene.taxon_id = old_gene.taxon_id AND new_gene.locus_id = old_gene.new_locus_id
),
old_member AS MATERIALIZED (
    SELECT list_name, old_id AS gene_id FROM new_member JOIN old_accession ON new_id = gene_id
),
old_lists AS MATERIALIZED (
    SELECT list(old_id) AS old_background_ids FROM old_accession WHERE new_id IN (SELECT unnest(matched_background_ids) FROM new_lists)
),
new_result AS (
    FROM internal.test_lists(
        'new_member', (SELECT matched_background_ids FROM new_lists), (SELECT study_taxon_id FROM new_lists),
        evidence_set, as_of, NULL, min_size, max_size, NULL
    )
),
-- The old rows under the new release: it differs from the old result by the ontology alone, and from the new one by curation alone.
intermediate_result AS (
    SELECT term_id, p_value AS intermediate_p_value
    FROM internal.test_lists(
        'old_member', (SELECT old_background_ids FROM old_lists), (SELECT study_taxon_id FROM new_lists),
        evidence_set, old, NULL, min_size, max_size, as_of
    )
),
old_result AS (
    SELECT
        coalesce(successor.term_id, result.term_id) AS term_id, result.term_id AS old_term_id, name AS old_name, result.aspect AS old_aspect,
        p_value AS old_p_value, fdr AS old_fdr, study_count AS old_study_count, background_count AS old_background_count
    FROM internal.test_lists(
        'old_member', (SELECT old_background_ids FROM old_lists), (SELECT study_taxon_id FROM new_lists),
        evidence_set, old, NULL, min_size, max_size, NULL
    ) AS result
    LEFT JOIN (FROM history.term_resolution WHERE release_id = release_at(as_of)) AS successor ON written_term_id = result.term_id
    -- Of several terms that were merged, the most significant stands for all.
    QUALIFY row_number() OVER (PARTITION BY coalesce(successor.term_id, result.term_id) ORDER BY p_value, result.term_id) = 1
),
compared_term AS (
    SELECT
        *,
        abs(log10(greatest(coalesce(intermediate_p_value, 1), 1e-300) / greatest(coalesce(old_p_value, 1), 1e-300))) AS ontology_shift,
        abs(log10(greatest(coalesce(intermediate_p_value, 1), 1e-300) / greatest(coalesce(p_value, 1), 1e-300))) AS curation_shift,
        CASE
            WHEN coalesce(fdr, 1) <= max_fdr THEN CASE WHEN coalesce(old_fdr, 1) <= max_fdr THEN 'kept' ELSE 'gained' END
            WHEN old_fdr <= max_fdr THEN 'lost'
        END AS change
    FROM new_result
    FULL JOIN old_result USING (term_id)
    LEFT JOIN intermediate_result USING (term_id)
)
SELECT
    term_id,
    coalesce(compared_term.name, new_term.name, old_name) AS name,
    coalesce(compared_term.aspect, new_term.aspect, old_aspect) AS aspect,
    change,
    CASE
        WHEN old_term_id IS NULL AND term_id NOT IN (SELECT term_id FROM term_at(old)) THEN 'ontology'
        WHEN change = 'kept' AND ontology_shift + curation_shift < 1 THEN NULL
        WHEN ontology_shift > 2 * curation_shift THEN 'ontology'
        WHEN curation_shift > 2 * ontology_shift THEN 'curation'
        WHEN curation_shift > 0 THEN 'both'
    END AS cause,
    coalesce(fdr, 1) AS fdr,
    coalesce(old_fdr, 1) AS old_fdr,
    coalesce(study_count, 0) AS study_count,
    coalesce(old_study_count, 0) AS old_study_count,
    background_count,
    old_background_count,
    coalesce(p_value, 1) AS p_value,
    coalesce(old_p_value, 1) AS old_p_value,
    old_term_id
FROM compared_term
LEFT JOIN (SELECT term_id, name, aspect FROM term_at(as_of) WHERE NOT is_obsolete) AS new_term USING (term_id)
WHERE change IS NOT NULL
ORDER BY change = 'kept', least(coalesce(p_value, 1), coalesce(old_p_value, 1)), term_id;

COMMENT ON MACRO TABLE compare_enrichment IS
    'One row per term that reaches max_fdr for a gene list in the snapshot old or in as_of, with merged and replaced terms followed. change is gained, lost or kept. cause is what moved its p_value: curation, ontology or both.';
