CREATE VIEW likely_species AS
WITH curated AS MATERIALIZED (FROM paper_species SEMI JOIN merged_paper USING (paper_id)),
predicted AS MATERIALIZED (
    FROM internal.predicted_species
    SEMI JOIN history.present_series USING (taxon_id)
    SEMI JOIN merged_paper USING (paper_id)
    ANTI JOIN curated USING (paper_id)
    QUALIFY run_id = max(run_id) OVER (PARTITION BY paper_id)
),
all_rows AS (
    SELECT paper_id, taxon_id, species, 1::DOUBLE AS probability, true AS is_curated FROM curated
    UNION ALL
    SELECT paper_id, taxon_id, species, probability, false FROM predicted JOIN snapshots_at('present') USING (taxon_id)
    UNION ALL
    SELECT paper_id, NULL, 'none of ours', round(greatest(1 - sum(probability), 0), 4), false FROM predicted GROUP BY paper_id
)
SELECT *, row_number() OVER (PARTITION BY paper_id ORDER BY probability DESC, taxon_id) AS rank FROM all_rows;

COMMENT ON VIEW likely_species IS
    'One row per paper that is curated or has suggestions, and species that it may be about.';
COMMENT ON COLUMN likely_species.taxon_id IS 'NCBI taxon id; NULL for none of ours.';
COMMENT ON COLUMN likely_species.species IS 'A loaded species, or none of ours for any other.';
COMMENT ON COLUMN likely_species.probability IS 'The probability that the paper is about the species. A paper may be about several.';
COMMENT ON COLUMN likely_species.is_curated IS 'Whether the species is from the annotations that cite the paper, not predicted.';
COMMENT ON COLUMN likely_species.rank IS 'Rank among the paper''s rows, from 1.';
