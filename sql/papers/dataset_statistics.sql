-- Section 1 of the GOTA supplement, over the hash split. Its "KB" is the train and validation parts.
CREATE MACRO split_labels(in_species := NULL, seed := 0) AS TABLE
SELECT paper_id, term_id, aspect, CASE hash_part WHEN 'test' THEN 'test' ELSE 'kb' END AS dataset
FROM paper_label
JOIN paper_split_of(in_species := in_species, seed := seed) USING (paper_id);

COMMENT ON MACRO TABLE split_labels IS 'One row per label of the knowledge base, in dataset kb or test.';

CREATE MACRO dataset_statistics_of(in_species := NULL, seed := 0) AS TABLE
WITH labelled_paper AS MATERIALIZED (
    SELECT DISTINCT paper_id, aspect, unnest([dataset, 'all']) AS dataset FROM split_labels(in_species := in_species, seed := seed)
),
dataset_size AS (
    SELECT dataset, count(DISTINCT paper_id) AS paper_count FROM labelled_paper GROUP BY ALL
)
SELECT
    dataset,
    aspect,
    paper_count,
    count(*) / paper_count AS labelled_share,
    avg((references_record_id IS NOT NULL)::INTEGER) AS with_references_share
FROM labelled_paper
JOIN dataset_size USING (dataset)
JOIN merged_paper USING (paper_id)
GROUP BY dataset, aspect, paper_count;

COMMENT ON MACRO TABLE dataset_statistics_of IS 'The dataset_statistics view for one species, or another seed.';

CREATE VIEW dataset_statistics AS FROM dataset_statistics_of();

COMMENT ON VIEW dataset_statistics IS 'One row per dataset and aspect: table 1 of the GOTA supplement.';
COMMENT ON COLUMN dataset_statistics.dataset IS 'all, kb (train and validation) or test, of the hash split.';
COMMENT ON COLUMN dataset_statistics.labelled_share IS 'Fraction of the papers that have a label in the aspect.';
COMMENT ON COLUMN dataset_statistics.with_references_share IS 'Fraction of the labelled papers that have references.';

CREATE MACRO label_distribution_of(in_species := NULL) AS TABLE
SELECT
    label_count,
    count(*) AS paper_count,
    count(*) / sum(count(*)) OVER () AS share,
    sum(count(*)) OVER (ORDER BY label_count) / sum(count(*)) OVER () AS cumulative_share
FROM (SELECT count(*) AS label_count FROM split_labels(in_species := in_species) GROUP BY paper_id)
GROUP BY label_count;

COMMENT ON MACRO TABLE label_distribution_of IS 'The label_distribution view for one species.';

CREATE VIEW label_distribution AS FROM label_distribution_of();

COMMENT ON VIEW label_distribution IS 'One row per number of labels that a paper has: figures 1 and 2 of the GOTA supplement.';
COMMENT ON COLUMN label_distribution.share IS 'Fraction of the knowledge base with exactly label_count labels.';
COMMENT ON COLUMN label_distribution.cumulative_share IS 'Fraction with at most label_count labels.';

CREATE MACRO split_balance_of(in_species := NULL, seed := 0) AS TABLE
WITH label AS MATERIALIZED (
    FROM split_labels(in_species := in_species, seed := seed)
),
term_frequency AS (
    SELECT count(*) FILTER (dataset = 'kb') AS in_kb, count(*) FILTER (dataset = 'test') AS in_test
    FROM label
    GROUP BY term_id
),
dataset_size AS (
    SELECT
        nullif(count(DISTINCT paper_id) FILTER (dataset = 'kb'), 0) AS kb_size,
        nullif(count(DISTINCT paper_id) FILTER (dataset = 'test'), 0) AS test_size
    FROM label
)
SELECT
    sum(abs(in_kb / kb_size - in_test / test_size)) / (SELECT count(*) FROM term WHERE NOT is_obsolete)
        AS mean_frequency_difference,
    count(*) FILTER (in_test = 0) AS kb_only_term_count,
    avg(in_kb) FILTER (in_test = 0) AS papers_per_kb_only_term,
    coalesce(sum(in_test) FILTER (in_kb = 0), 0) / nullif(sum(in_test), 0) AS unseen_label_share
FROM term_frequency, dataset_size;

COMMENT ON MACRO TABLE split_balance_of IS 'The split_balance view for one species, or another seed.';

CREATE VIEW split_balance AS FROM split_balance_of();

COMMENT ON VIEW split_balance IS 'One row: the similarity of the label distributions of the kb and test datasets.';
COMMENT ON COLUMN split_balance.mean_frequency_difference IS
    'Difference between a term''s relative frequencies in the kb and test papers, averaged over all live terms.';
COMMENT ON COLUMN split_balance.kb_only_term_count IS 'Number of terms on kb papers and on no test paper.';
COMMENT ON COLUMN split_balance.papers_per_kb_only_term IS 'Mean number of papers of those terms.';
COMMENT ON COLUMN split_balance.unseen_label_share IS 'Fraction of the test labels that no kb paper has.';
