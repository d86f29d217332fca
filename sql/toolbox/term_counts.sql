CREATE MACRO ln_choose(n, k) AS lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);

COMMENT ON MACRO ln_choose IS 'The logarithm of the number of ways to choose k of n.';

CREATE MACRO internal.select_background_classes(study_ids, of_taxon, as_of) AS TABLE
WITH class_counts AS (
    SELECT
        object_class,
        count(DISTINCT locus_id) FILTER (gene_id IN (SELECT unnest(study_ids))) AS study_count,
        count(*) FILTER (accession_rank = 1) AS species_count
    FROM gene_at(as_of)
    WHERE taxon_id = of_taxon
    GROUP BY object_class
)
SELECT object_class
FROM class_counts
WHERE study_count > 0
-- One RNA among 600 proteins must not add 17,000 RNAs to their background.
QUALIFY study_count / sum(study_count) OVER () >= least(0.1, species_count / sum(species_count) OVER () / 2);

COMMENT ON MACRO TABLE internal.select_background_classes IS
    'The object classes of a list of gene_id, except any that is under 10% of the list and under half as frequent there as in the species.';

CREATE MACRO internal.select_background(study_ids, background_ids, of_taxon, as_of) AS TABLE
SELECT locus_id AS gene_id, symbol
FROM (
    SELECT
        locus_id,
        arg_min(symbol, accession_rank) AS symbol,
        min(object_class) AS object_class,
        bool_or(gene_id IN (SELECT unnest(background_ids::VARCHAR[]))) AS is_in_background
    FROM gene_at(as_of)
    WHERE taxon_id = of_taxon
    GROUP BY locus_id
)
WHERE CASE
    WHEN background_ids IS NOT NULL THEN is_in_background
    ELSE object_class IN (FROM internal.select_background_classes(study_ids, of_taxon, as_of))
END;

COMMENT ON MACRO TABLE internal.select_background IS 'The genes of background_ids or, if that is NULL, those of the object classes of study_ids.';

CREATE MACRO internal.select_term_genes(of_taxon, evidence_set, as_of, min_score, under_release) AS TABLE
SELECT gene_id, term_id, aspect, false AS is_predicted
FROM locus_term_at(as_of, evidence_set := evidence_set, under_release := under_release)
WHERE taxon_id = of_taxon AND min_score IS NULL
UNION ALL
SELECT gene_id, term_id, aspect, is_predicted
FROM extended_gene_term(min_score, evidence_set := evidence_set)
WHERE taxon_id = of_taxon AND min_score IS NOT NULL
    AND CASE WHEN as_of = 'present' THEN true ELSE error('min_score applies only to the present') END;

COMMENT ON MACRO TABLE internal.select_term_genes IS 'The propagated pairs that an enrichment tests, with the predictions from min_score.';

CREATE MACRO internal.count_term_sizes(term_genes, min_size, max_size) AS TABLE
SELECT aspect, term_id, count(*) AS background_count, count(*) OVER (PARTITION BY aspect) AS test_count
FROM query_table(term_genes)
GROUP BY aspect, term_id
HAVING count(*) BETWEEN coalesce(min_size, 1) AND coalesce(max_size, count(*));

COMMENT ON MACRO TABLE internal.count_term_sizes IS 'The terms that are tested, for a named table of the pairs of the background genes.';

CREATE MACRO internal.count_terms(term_genes, listed_genes, background_genes, has_background, min_size, max_size) AS TABLE
WITH tested_term AS MATERIALIZED (
    FROM internal.count_term_sizes(term_genes, min_size, max_size)
),
list_member AS MATERIALIZED (
    SELECT DISTINCT list_name, gene_id, background.symbol
    FROM query_table(listed_genes)
    JOIN query_table(background_genes) AS background USING (gene_id)
),
aspect_gene AS MATERIALIZED (
    SELECT DISTINCT gene_id, aspect FROM query_table(term_genes) WHERE NOT has_background
    UNION ALL
    SELECT gene_id, aspect FROM query_table(background_genes), (SELECT DISTINCT aspect FROM tested_term) WHERE has_background
),
term_counts AS MATERIALIZED (
    SELECT
        list_name, aspect, term_id, test_count, study_count, study_size, background_count, background_size,
        predicted_count, symbols, gene_ids
    FROM (
        SELECT
            list_name, term_id, count(*) AS study_count, count(*) FILTER (is_predicted) AS predicted_count,
            list(symbol) AS symbols, list(gene_id) AS gene_ids
        FROM query_table(term_genes)
        JOIN list_member USING (gene_id)
        GROUP BY list_name, term_id
    )
    JOIN tested_term USING (term_id)
    JOIN (SELECT aspect, count(*) AS background_size FROM aspect_gene GROUP BY aspect) USING (aspect)
    JOIN (SELECT list_name, aspect, count(*) AS study_size FROM aspect_gene JOIN list_member USING (gene_id) GROUP BY ALL) USING (list_name, aspect)
),
-- The upper tail of the hypergeometric distribution, once for each distinct contingency table.
upper_tail AS (
    SELECT study_count, study_size, background_count, background_size, least(1, list_sum([
        exp(ln_choose(background_count, hit_count) + ln_choose(background_size - background_count, study_size - hit_count) - ln_total)
        FOR hit_count IN generate_series(max_overlap, study_count, -1)
    ])) AS p_value
    FROM (
        SELECT
            *, ln_choose(background_size, study_size) AS ln_total, study_size * background_count / background_size AS mean,
            -- Larger overlaps add less than the rounding error of the sum.
            least(study_size, background_count, (greatest(study_count, mean) + 10 * sqrt(mean) + 20)::BIGINT) AS max_overlap
        FROM (SELECT DISTINCT study_count, study_size, background_count, background_size FROM term_counts)
    )
),
-- test_count includes terms without a study gene. Their p-value is 1, so they rank last.
ranked_term AS (
    SELECT *, p_value * test_count / count(*) OVER (PARTITION BY list_name, aspect ORDER BY p_value) AS scaled_p_value
    FROM term_counts
    JOIN upper_tail USING (study_count, study_size, background_count, background_size)
)
SELECT
    list_name,
    term_id,
    aspect,
    p_value,
    least(1, min(scaled_p_value) OVER (PARTITION BY list_name, aspect ORDER BY p_value DESC)) AS fdr,
    (study_count / study_size) / (background_count / background_size) AS fold_enrichment,
    study_count,
    study_size,
    background_count,
    background_size,
    array_to_string(list_sort(symbols), ', ') AS genes,
    predicted_count,
    test_count,
    gene_ids
FROM ranked_term;

COMMENT ON MACRO TABLE internal.count_terms IS
    'The counts and the Fisher test of each list and term, for named tables of the background''s pairs, of list_name and gene_id, and of the background genes.';
