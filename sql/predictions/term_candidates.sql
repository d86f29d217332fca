CREATE MACRO candidates_for(term_text) AS TABLE
SELECT
    gene_id, symbol, taxon_id, aspect, term_id, score,
    row_number() OVER (PARTITION BY taxon_id ORDER BY score DESC, gene_id) AS rank,
    known.term_id IS NOT NULL AS is_implied,
    score_kind, run_id
FROM (FROM internal.usable_prediction('gene', 0) WHERE term_id = go_id(term_text))
LEFT JOIN (SELECT taxon_id, gene_id, term_id FROM locus_term WHERE term_id = go_id(term_text)) AS known USING (taxon_id, gene_id, term_id);

COMMENT ON MACRO TABLE candidates_for IS
    'One row per gene that may gain the term, ranked within its species. The first genes_per_term ranks of a run are complete.';

CREATE VIEW gene_shortlist AS
WITH specific_prediction AS (
    SELECT prediction.*, gene_count, known.term_id IS NOT NULL AS is_implied
    FROM internal.usable_prediction('gene', 1) AS prediction
    LEFT JOIN internal.term_gene_count USING (taxon_id, term_id)
    LEFT JOIN locus_term AS known USING (taxon_id, gene_id, term_id)
    WHERE is_specific IS NOT false
)
SELECT gene_id, symbol, taxon_id, specific_prediction.aspect, term_id, name, score, is_implied, score_kind, run_id
FROM specific_prediction
JOIN term USING (term_id)
QUALIFY row_number() OVER (
    PARTITION BY taxon_id, gene_id, specific_prediction.aspect, is_implied ORDER BY score DESC, gene_count NULLS FIRST, term_id
) = 1;

COMMENT ON VIEW gene_shortlist IS
    'One row per gene, aspect and value of is_implied: its best predicted term that at most 2% of the species has.';
COMMENT ON COLUMN gene_shortlist.name IS 'Name of the term.';
COMMENT ON COLUMN gene_shortlist.is_implied IS 'Whether an existing row of any evidence already implies this term for the gene.';
