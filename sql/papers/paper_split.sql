-- 13% is the fraction of papers in GOTA's test set: 15,000 of 115,402.
CREATE MACRO paper_split_of(in_species := NULL, seed := 0) AS TABLE
WITH paper AS MATERIALIZED (
    -- Unlike hash(), md5 is the same in every version of DuckDB.
    SELECT paper_id, year, ('0x' || md5(seed || ':' || paper_id)[1:8])::UBIGINT % 100 AS bucket
    FROM knowledge_base_of(in_species)
),
year_fraction AS (
    SELECT year, sum(count(*)) OVER (ORDER BY year DESC) / sum(count(*)) OVER () AS cumulative_fraction
    FROM paper
    WHERE year IS NOT NULL
    GROUP BY year
),
test AS (
    SELECT arg_min(year, (abs(cumulative_fraction - 0.13), year)) AS first_year FROM year_fraction WHERE cumulative_fraction < 1
),
validation AS (
    SELECT arg_min(year, (abs(cumulative_fraction - 0.26), year)) AS first_year
    FROM year_fraction
    WHERE cumulative_fraction < 1 AND year < (FROM test)
)
SELECT
    paper_id,
    year,
    CASE WHEN bucket < 13 THEN 'test' WHEN bucket < 26 THEN 'validation' ELSE 'train' END AS hash_part,
    CASE
        WHEN year >= (FROM test) THEN 'test'
        WHEN year >= (FROM validation) THEN 'validation'
        WHEN year IS NOT NULL THEN 'train'
    END AS year_part
FROM paper;

COMMENT ON MACRO TABLE paper_split_of IS 'The paper_split view for one species'' knowledge base, or another seed.';

CREATE VIEW paper_split AS FROM paper_split_of();

COMMENT ON VIEW paper_split IS
    'One row per paper of the knowledge base, with its part in each split. Test papers are predicted from the two other parts.';
COMMENT ON COLUMN paper_split.hash_part IS 'train, validation (13%) or test (13%), by a hash of its id.';
COMMENT ON COLUMN paper_split.year_part IS
    'train, validation or test: the newest complete years whose fractions are closest to 13% each. NULL if undated.';

CREATE MACRO author_overlap_of(in_species := NULL, seed := 0) AS TABLE
WITH paper_author AS MATERIALIZED (
    SELECT DISTINCT paper_id, author_id, hash_part = 'test' AS is_test
    FROM authorship
    JOIN paper_split_of(in_species := in_species, seed := seed) USING (paper_id)
)
SELECT
    paper_id,
    count(*) AS author_count,
    count(*) FILTER (author_id IN (SELECT author_id FROM paper_author WHERE NOT is_test)) AS shared_author_count
FROM paper_author
WHERE is_test
GROUP BY ALL;

COMMENT ON MACRO TABLE author_overlap_of IS 'The author_overlap view for one species, or another seed.';

CREATE VIEW author_overlap AS FROM author_overlap_of();

COMMENT ON VIEW author_overlap IS 'One row per test paper of the hash split that has authors.';
COMMENT ON COLUMN author_overlap.author_count IS 'Number of its authors.';
COMMENT ON COLUMN author_overlap.shared_author_count IS 'Number of its authors who also have a train or validation paper.';
