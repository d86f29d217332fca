CREATE MACRO internal.test_lists(members, background_ids, of_taxon, evidence_set, as_of, min_score, min_size, max_size, under_release) AS TABLE
WITH list_gene AS MATERIALIZED (
    SELECT list_name, locus_id AS gene_id FROM query_table(members) JOIN (FROM gene_at(as_of) WHERE taxon_id = of_taxon) USING (gene_id)
),
background_gene AS MATERIALIZED (
    FROM internal.select_background((SELECT list(gene_id) FROM list_gene), background_ids, of_taxon, as_of)
),
term_gene AS (
    FROM internal.select_term_genes(of_taxon, evidence_set, as_of, min_score, under_release) SEMI JOIN background_gene USING (gene_id)
)
SELECT list_name, term_id, name, aspect, p_value, fdr, fold_enrichment, study_count, study_size, background_count, background_size, genes, predicted_count
FROM internal.count_terms('term_gene', 'list_gene', 'background_gene', background_ids IS NOT NULL, min_size, max_size)
JOIN (SELECT term_id, name FROM term_at(coalesce(under_release, as_of))) USING (term_id);

COMMENT ON MACRO TABLE internal.test_lists IS 'internal.count_terms for a named table of list_name and gene_id, with the terms of a snapshot.';

CREATE MACRO enrich_ids(study_ids, background_ids, of_taxon, evidence_set := 'all', as_of := 'present', min_score := NULL) AS TABLE
WITH study_member AS (SELECT '' AS list_name, unnest(study_ids) AS gene_id)
SELECT term_id, name, aspect, p_value, fdr, fold_enrichment, study_count, study_size, background_count, background_size, genes, predicted_count
FROM internal.test_lists('study_member', background_ids, of_taxon, evidence_set, as_of, min_score, NULL, NULL, NULL)
ORDER BY p_value, term_id;

COMMENT ON MACRO TABLE enrich_ids IS 'enrich for lists of gene_id of one taxon_id, which are not looked up.';

CREATE MACRO internal.match_lists(entries, background, in_species, as_of) AS TABLE
WITH list_entry AS MATERIALIZED (
    SELECT DISTINCT entry[1]::VARCHAR AS list_name, trim(entry[2]::VARCHAR) AS wanted FROM (SELECT unnest(entries) AS entry)
),
entry_gene AS MATERIALIZED (
    FROM match_genes((SELECT list(wanted ORDER BY wanted) FROM list_entry), in_species := in_species, as_of := as_of)
),
study_set AS MATERIALIZED (
    SELECT
        list(locus_id) AS locus_ids,
        coalesce(
            min(taxon_id) FILTER (gene_id IS NOT NULL),
            error(concat('No entry of the list is one loaded gene: ', array_to_string(list(wanted)[:20], ', ')))
        ) AS study_taxon_id
    FROM entry_gene
),
background_set AS MATERIALIZED (
    SELECT CASE
        -- The default is not NULL, because list() returns NULL for an empty input.
        WHEN background::VARCHAR[] = ['*'] THEN NULL
        WHEN list_has_any(list(locus_id), (SELECT locus_ids FROM study_set)) THEN list(gene_id) FILTER (gene_id IS NOT NULL)
        ELSE error('No gene of the list is in the background')
    END AS ids
    FROM match_genes(background, in_species := (SELECT study_taxon_id FROM study_set), as_of := as_of)
)
SELECT
    (SELECT list({'list_name': list_name, 'gene_id': gene_id}) FROM list_entry JOIN entry_gene USING (wanted)) AS matches,
    ids AS matched_background_ids,
    study_taxon_id
FROM study_set, background_set;

COMMENT ON MACRO TABLE internal.match_lists IS 'One row: the gene_id of each entry of enrich_lists, those of its background, and their species.';

CREATE MACRO enrich_lists(
    entries, background := ['*'], in_species := NULL, evidence_set := 'all', as_of := 'present', min_score := NULL, min_size := NULL, max_size := NULL
) AS TABLE
WITH matched_lists AS MATERIALIZED (
    FROM internal.match_lists(entries, background, in_species, as_of)
),
matched_entry AS MATERIALIZED (
    SELECT entry.list_name AS list_name, entry.gene_id AS gene_id FROM (SELECT unnest(matches) AS entry FROM matched_lists)
)
SELECT list_name, term_id, name, aspect, p_value, fdr, fold_enrichment, study_count, study_size, background_count, background_size, genes, unmatched_count, predicted_count
FROM internal.test_lists(
    'matched_entry', (SELECT matched_background_ids FROM matched_lists), (SELECT study_taxon_id FROM matched_lists),
    evidence_set, as_of, min_score, min_size, max_size, NULL
)
JOIN (SELECT list_name, count(*) FILTER (gene_id IS NULL) AS unmatched_count FROM matched_entry GROUP BY list_name) USING (list_name)
ORDER BY list_name, p_value, term_id;

COMMENT ON MACRO TABLE enrich_lists IS
    'enrich for several lists of one species, with one background. entries is a list of (list name, gene), such as (SELECT list((cluster, gene)) FROM my.markers).';

CREATE MACRO enrich(
    genes, background := ['*'], in_species := NULL, evidence_set := 'all', as_of := 'present', min_score := NULL, min_size := NULL, max_size := NULL
) AS TABLE
WITH single_list AS MATERIALIZED (
    SELECT list(('', gene_text)) AS pairs FROM (SELECT unnest(genes::VARCHAR[]) AS gene_text)
)
SELECT * EXCLUDE list_name
FROM enrich_lists(
    (SELECT pairs FROM single_list), background := background, in_species := in_species, evidence_set := evidence_set, as_of := as_of,
    min_score := min_score, min_size := min_size, max_size := max_size
)
ORDER BY p_value, term_id;

COMMENT ON MACRO TABLE enrich IS
    'The terms of a gene list, by one-sided Fisher p_value, with the Benjamini-Hochberg fdr within each aspect. The default background, [''*''], of an aspect is the genes of the list''s object classes that have a term in it. unmatched_count is the number of entries that match no gene or several. With min_score, predictions of at least that score count as annotations, and predicted_count is the number of listed genes that have the term only by prediction. min_size and max_size limit the tested terms by their background genes.';
