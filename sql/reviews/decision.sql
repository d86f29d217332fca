CREATE MACRO internal.supersedes(later, earlier) AS
CASE
    WHEN earlier['decision'] = 'reject' THEN later['decision'] != 'dismiss'
    -- A rejection for one paper does not supersede an acceptance for another paper.
    WHEN later['decision'] = 'reject' THEN earlier['decision'] = 'accept' AND coalesce(later['paper_id'] = earlier['paper_id'], true)
    WHEN 'dismiss' IN (later['decision'], earlier['decision']) THEN later['paper_id'] = earlier['paper_id']
    ELSE later['reference'] = earlier['reference'] AND later['evidence'] = earlier['evidence']
END;

COMMENT ON MACRO internal.supersedes IS
    'Whether one decision replaces an earlier one on the same gene and term. Both are rows with decision, paper_id, reference and evidence.';

CREATE VIEW review_status AS
WITH resolved_review AS MATERIALIZED (
    SELECT
        review.* EXCLUDE (written_term_id, undone_review_id) REPLACE (
            coalesce(successor.gene_id, review.gene_id) AS gene_id, coalesce(successor.symbol, review.symbol) AS symbol
        ),
        coalesce(term_id, written_term_id) AS term_id,
        coalesce(present_locus.locus_id, review.gene_id) AS locus_id,
        undo_review_id
    FROM review
    LEFT JOIN (SELECT undone_review_id AS review_id, review_id AS undo_review_id FROM review WHERE decision = 'undo') USING (review_id)
    LEFT JOIN (SELECT written_term_id, term_id FROM term_resolution) USING (written_term_id)
    LEFT JOIN internal.present_locus USING (taxon_id, gene_id)
    LEFT JOIN (
        SELECT former_gene.gene_id AS former_id, gene.gene_id, gene.symbol, gene.taxon_id
        FROM gene_successor AS former_gene
        JOIN gene ON gene.taxon_id = former_gene.taxon_id AND gene.gene_id = former_gene.locus_id
    ) AS successor ON successor.taxon_id = review.taxon_id AND former_id = review.gene_id
    WHERE decision != 'undo'
),
effective_review AS (
    SELECT review_id, taxon_id, locus_id, term_id, decision, paper_id, reference, evidence
    FROM resolved_review
    WHERE undo_review_id IS NULL
),
supersession AS (
    SELECT earlier.review_id, term_id, min(later.review_id) AS later_review_id
    FROM effective_review AS earlier
    JOIN effective_review AS later USING (taxon_id, locus_id, term_id)
    WHERE later.review_id > earlier.review_id AND internal.supersedes(later, earlier)
    GROUP BY ALL
)
SELECT
    resolved_review.* EXCLUDE undo_review_id,
    CASE WHEN undo_review_id IS NOT NULL THEN 'undone' WHEN later_review_id IS NOT NULL THEN 'superseded' ELSE 'standing' END AS status,
    coalesce(undo_review_id, later_review_id) AS withdrawing_review_id
FROM resolved_review
LEFT JOIN supersession USING (review_id, term_id);

COMMENT ON VIEW review_status IS 'One row per accept, reject or dismissal, with its status, and its gene and term resolved in the present.';
COMMENT ON COLUMN review_status.decision IS 'accept, reject or dismiss.';
COMMENT ON COLUMN review_status.reason IS 'As in review.';
COMMENT ON COLUMN review_status.status IS 'standing, superseded or undone.';
COMMENT ON COLUMN review_status.withdrawing_review_id IS 'The row of review that undid it, or the first that supersedes it; NULL if it stands.';

CREATE VIEW standing_review AS
SELECT review_id, decision, paper_id, gene_id, symbol, taxon_id, reference, evidence, with_from, reviewer, note, decided_at, term_id, locus_id
FROM review_status
WHERE status = 'standing' AND decision != 'dismiss';

COMMENT ON VIEW standing_review IS
    'One row per accept or reject that is neither superseded nor undone, with its gene and term resolved in the present.';

CREATE VIEW internal.decided_row AS
SELECT DISTINCT paper_id, taxon_id, locus_id AS gene_id, term_id
FROM review_status
WHERE status = 'standing' AND decision != 'reject';

COMMENT ON VIEW internal.decided_row IS 'One row per row that a standing accept or dismissal removes from the worklist. gene_id is the locus id.';

CREATE VIEW internal.rejected_gene_term AS
SELECT coalesce(gene.gene_id, rejected.gene_id) AS gene_id, term_id, taxon_id
FROM standing_review AS rejected
LEFT JOIN gene USING (taxon_id, locus_id)
WHERE decision = 'reject';

COMMENT ON VIEW internal.rejected_gene_term IS 'rejected_pair with the species, as two species may both have a gene local:g1.';

CREATE VIEW rejected_pair AS SELECT gene_id, term_id FROM internal.rejected_gene_term;

COMMENT ON VIEW rejected_pair IS 'One row per accession of a gene, and term that is not suggested for that gene again.';

CREATE VIEW accepted_annotation AS SELECT * EXCLUDE decision FROM standing_review WHERE decision = 'accept';

COMMENT ON VIEW accepted_annotation IS 'One row per accepted gene, term, reference and evidence code. It exports as GAF.';

CREATE VIEW orphaned_review AS FROM standing_review ANTI JOIN gene USING (taxon_id, gene_id);

COMMENT ON VIEW orphaned_review IS 'One row per row of standing_review whose gene is not in the present under any id.';
