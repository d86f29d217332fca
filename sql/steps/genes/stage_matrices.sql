-- Indexes the protein-coding genes and the terms of $snapshot.
-- The species' terms include the experimental ones of $reference_snapshots.
-- Returns the accessions, the genes, the terms, the known pairs, the pairs that NOT rows exclude, and the forbidden terms.

CREATE TEMP TABLE indexed_accession AS
SELECT
    if($merge_accessions, locus_id, gene_id) AS row_id,
    (dense_rank() OVER (ORDER BY row_id) - 1)::INTEGER AS gene,
    gene_id, symbol, gene_name
FROM gene_at($snapshot)
WHERE object_class = 'protein-coding';

CREATE TEMP TABLE known_pair AS
SELECT DISTINCT aspect, gene, ancestor_id AS term_id
FROM direct_term_at($snapshot, evidence_set := $evidence, under_release := $release)
JOIN indexed_accession USING (gene_id)
JOIN term_ancestor_at($release) USING (term_id)
WHERE list_contains($aspects, aspect) AND term_id IS DISTINCT FROM $ignored_term::VARCHAR;

CREATE TEMP TABLE gene_model_term_index AS
WITH candidate_term AS (
    SELECT DISTINCT ancestor_id AS term_id, aspect
    FROM (
        SELECT DISTINCT term_id, aspect
        FROM direct_term_at($snapshot, under_release := $release)
        SEMI JOIN indexed_accession USING (gene_id)
        UNION
        SELECT DISTINCT term_id, aspect
        FROM internal.experimental_row($reference_snapshots::VARCHAR[], $release, $taken_on)
        JOIN term_at($release) USING (term_id)
    )
    JOIN term_ancestor_at($release) USING (term_id)
    WHERE $term_set = 'species'
    UNION ALL
    SELECT term_id, aspect FROM term_at($release) WHERE $term_set = 'all' AND NOT is_obsolete
    UNION ALL
    SELECT term_id, aspect FROM known_pair WHERE $term_set = 'common' GROUP BY ALL HAVING count(*) >= 3
),
subtree_size AS (
    SELECT aspect, ancestor_id AS term_id, count(*) AS descendant_count
    FROM term_ancestor_at($release)
    JOIN candidate_term USING (term_id)
    GROUP BY ALL
)
SELECT
    aspect,
    -- A parent's subtree is larger than its child's, so parents come first.
    (row_number() OVER (ORDER BY aspect, descendant_count DESC, term_id) - 1)::INTEGER AS term,
    term_id,
    structural_ic(descendant_count, count(*) OVER (PARTITION BY aspect)) AS ic
FROM subtree_size;

SELECT gene, gene_id FROM indexed_accession;

SELECT gene, gene_id, symbol, coalesce(gene_name, '') AS gene_name FROM indexed_accession WHERE gene_id = row_id ORDER BY gene;

FROM gene_model_term_index ORDER BY term;

SELECT gene, term FROM known_pair JOIN gene_model_term_index USING (term_id);

SELECT DISTINCT gene, term
FROM ruled_out_term_at($snapshot, under_release := $release)
JOIN indexed_accession USING (gene_id)
JOIN gene_model_term_index USING (term_id);

SELECT term FROM gene_model_term_index SEMI JOIN forbidden_term_at($snapshot, under_release := $release) USING (term_id);
