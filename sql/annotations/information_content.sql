CREATE MACRO structural_ic(subtree_size, term_count) AS
    CASE WHEN term_count > 1 THEN 1 - ln(subtree_size) / ln(term_count) ELSE 0 END;

COMMENT ON MACRO structural_ic IS
    'Information content, from 0 to 1, of a term whose subtree contains subtree_size of term_count terms.';

CREATE MACRO structural_content_at(as_of) AS TABLE
SELECT
    live_term.term_id,
    live_term.aspect,
    structural_ic(count(*), count(*) OVER (PARTITION BY live_term.aspect)) AS structural_ic
FROM term_at(as_of) AS live_term
JOIN term_ancestor_at(as_of) AS descendant ON descendant.ancestor_id = live_term.term_id
WHERE NOT live_term.is_obsolete
GROUP BY live_term.term_id, live_term.aspect;

COMMENT ON MACRO TABLE structural_content_at IS
    'One row per live term of a release, with its structural IC within its aspect.';

CREATE MACRO information_content_at(as_of, evidence_set := 'all') AS TABLE
WITH protein_coding_term AS (
    FROM locus_term_at(as_of, evidence_set := evidence_set)
    SEMI JOIN (FROM gene_at(as_of) WHERE object_class = 'protein-coding') USING (taxon_id, gene_id)
),
term_total AS (
    SELECT taxon_id, term_id, count(*) AS annotated_count FROM protein_coding_term GROUP BY ALL
),
aspect_total AS (
    SELECT taxon_id, aspect, count(DISTINCT gene_id) AS annotated_count FROM protein_coding_term GROUP BY ALL
)
SELECT
    taxon_id,
    term_id,
    aspect,
    coalesce(term_total.annotated_count, 0) AS gene_count,
    gene_count / aspect_total.annotated_count AS frequency,
    ln((aspect_total.annotated_count + 1) / (gene_count + 1)) AS corpus_ic,
    structural_content.structural_ic
FROM structural_content_at(as_of) AS structural_content
JOIN aspect_total USING (aspect)
LEFT JOIN term_total USING (taxon_id, term_id);

COMMENT ON MACRO TABLE information_content_at IS
    'The information_content view for the named snapshot or ''present'', from any evidence set.';

CREATE VIEW information_content AS FROM information_content_at('present');

COMMENT ON VIEW information_content IS
    'One row per species and live term of an aspect in which the species has annotations. It counts protein-coding genes.';
COMMENT ON COLUMN information_content.frequency IS
    'Fraction of the species'' genes annotated in this aspect that have this term.';
COMMENT ON COLUMN information_content.corpus_ic IS
    '-ln((genes with the term + 1) / (genes with a term in its aspect + 1)).';
COMMENT ON COLUMN information_content.structural_ic IS
    '1 - ln(1 + descendants) / ln(live terms of the aspect).';
