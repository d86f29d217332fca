-- CAFA's partial-knowledge setting. Direct annotations to protein binding are excluded from both snapshots.
CREATE MACRO backtest_row(as_of, until := NULL) AS TABLE
SELECT DISTINCT locus_id AS gene_id, term_id, evidence IN (SELECT unnest(evidence_in('experimental'))) AS is_experimental
FROM annotation_at(as_of)
JOIN gene_at(as_of) USING (taxon_id, gene_id)
WHERE NOT is_negated AND evidence != 'ND' AND term_id != 'GO:0005515' AND object_class = 'protein-coding'
    AND (until IS NULL OR annotated_on <= until::DATE);

COMMENT ON MACRO TABLE backtest_row IS 'The direct terms of a snapshot that a backtest counts, by the locus_id of protein-coding genes. With until, only rows that are dated up to then.';

CREATE MACRO internal.backtest_gene(old, new) AS TABLE
SELECT
    gene_id,
    -- If several old genes were merged, only the one with the most rows is matched to the new locus.
    CASE WHEN row_number() OVER (PARTITION BY new_locus_id ORDER BY row_count DESC, gene_id) = 1 THEN new_locus_id END
        AS new_locus_id
FROM gene_at(old)
JOIN (SELECT gene_id, new_locus_id FROM match_loci(old, new)) USING (gene_id)
WHERE accession_rank = 1 AND object_class = 'protein-coding';

COMMENT ON MACRO TABLE internal.backtest_gene IS
    'One row per protein-coding gene of the old snapshot, with its locus_id in the new one; NULL if it has no match.';

CREATE MACRO backtest_past(old) AS TABLE
SELECT gene_id, ancestor_id AS term_id, bool_or(is_experimental) AS is_known
FROM backtest_row(old)
JOIN term_ancestor_at(old) USING (term_id)
GROUP BY ALL;

COMMENT ON MACRO TABLE backtest_past IS
    'One row per gene and term that any row of the old snapshot implies. Those with experimental evidence are known.';

CREATE MACRO backtest_future(old, new, until := NULL) AS TABLE
WITH RECURSIVE
new_annotation AS MATERIALIZED (
    SELECT coalesce(matched_gene.gene_id, new_row.gene_id) AS gene_id, term_id
    FROM backtest_row(new, until := until) AS new_row
    LEFT JOIN internal.backtest_gene(old, new) AS matched_gene ON matched_gene.new_locus_id = new_row.gene_id
    WHERE is_experimental
),
old_resolution AS MATERIALIZED (
    SELECT written_term_id, term_id FROM history.term_resolution
    WHERE release_id = release_at(old) AND term_id IS NOT NULL
),
-- Map a term that is absent from the old release to its nearest ancestors that the old release contains.
ancestor_walk (term_id, reached_id) AS (
    SELECT DISTINCT term_id, term_id FROM new_annotation
    UNION
    SELECT ancestor_walk.term_id, edge.ancestor_id
    FROM ancestor_walk
    JOIN term_ancestor_at(new) AS edge ON edge.term_id = ancestor_walk.reached_id AND edge.distance = 1
    WHERE reached_id NOT IN (SELECT written_term_id FROM old_resolution)
)
-- Propagation is in the old release, so that an ontology change does not count as a gained term.
SELECT DISTINCT gene_id, ancestor.ancestor_id AS term_id
FROM new_annotation
JOIN ancestor_walk USING (term_id)
JOIN old_resolution ON old_resolution.written_term_id = ancestor_walk.reached_id
JOIN term_ancestor_at(old) AS ancestor ON ancestor.term_id = old_resolution.term_id;

COMMENT ON MACRO TABLE backtest_future IS
    'One row per gene and experimental term of the new snapshot, in the gene ids of the old one and the terms of its release.';

CREATE MACRO gains_over(past, old, new, until := NULL) AS TABLE
WITH known_pair AS MATERIALIZED (
    SELECT gene_id, term_id, aspect FROM query_table(past) JOIN term_at(old) USING (term_id) WHERE is_known
)
SELECT
    gene_id,
    term_id,
    aspect,
    CASE
        WHEN (gene_id, aspect) IN (SELECT (gene_id, aspect) FROM known_pair) THEN 'partial'
        WHEN gene_id IN (SELECT gene_id FROM known_pair) THEN 'limited'
        ELSE 'none'
    END AS knowledge,
    gene_id IN (SELECT gene_id FROM internal.backtest_gene(old, new) WHERE new_locus_id IS NOT NULL) AS is_scored
FROM backtest_future(old, new, until := until)
JOIN term_at(old) USING (term_id)
ANTI JOIN known_pair USING (gene_id, term_id);

COMMENT ON MACRO TABLE gains_over IS 'backtest_truth, given the name of a table with the rows of backtest_past.';

CREATE MACRO backtest_truth(old, new) AS TABLE
WITH old_pair AS (FROM backtest_past(old)) FROM gains_over('old_pair', old, new);

COMMENT ON MACRO TABLE backtest_truth IS
    'One row per gene and term that it gained. knowledge is partial if the gene had known terms in the aspect, limited if only in other aspects, else none.';

CREATE MACRO accretion_of(past, old) AS TABLE
-- Gene sets are bitmaps of 64-bit words, which speeds up the intersection over each term's parents.
WITH known_pair AS MATERIALIZED (
    SELECT term_id, gene_index // 64 AS word_index, bit_or(1::UBIGINT << (gene_index % 64)::UBIGINT) AS gene_bitmap
    FROM (SELECT dense_rank() OVER (ORDER BY gene_id) AS gene_index, term_id FROM query_table(past) WHERE is_known)
    GROUP BY ALL
),
term_total AS (
    SELECT term_id, sum(bit_count(gene_bitmap)) AS gene_count FROM known_pair GROUP BY ALL
),
edge AS MATERIALIZED (
    SELECT term_id, ancestor_id, coalesce(gene_count, 0) AS gene_count, count(*) OVER (PARTITION BY term_id) AS parent_count
    FROM term_ancestor_at(old) AS edge
    LEFT JOIN (SELECT term_id AS ancestor_id, gene_count FROM term_total) USING (ancestor_id)
    WHERE distance = 1
),
parent_intersection AS (
    SELECT term_id, gene_count FROM edge WHERE parent_count = 1
    UNION ALL
    SELECT term_id, sum(bit_count(gene_bitmap))
    FROM (
        SELECT edge.term_id, bit_and(gene_bitmap) AS gene_bitmap
        FROM edge
        JOIN known_pair ON known_pair.term_id = edge.ancestor_id
        WHERE parent_count > 1 AND edge.term_id NOT IN (SELECT term_id FROM edge WHERE gene_count = 0)
        GROUP BY edge.term_id, word_index, parent_count
        HAVING count(*) = parent_count
    )
    GROUP BY ALL
)
SELECT
    term_id,
    aspect,
    coalesce(log2((parent_intersection.gene_count + 1) / (coalesce(term_total.gene_count, 0) + 1)), 0) AS bits
FROM term_at(old)
LEFT JOIN term_total USING (term_id)
LEFT JOIN parent_intersection USING (term_id)
WHERE NOT is_obsolete;

COMMENT ON MACRO TABLE accretion_of IS 'information_accretion, given the name of a table with the rows of backtest_past.';

CREATE MACRO information_accretion(old) AS TABLE
WITH old_pair AS (FROM backtest_past(old)) FROM accretion_of('old_pair', old);

COMMENT ON MACRO TABLE information_accretion IS
    'One row per live term: -log2((known genes with it + 1) / (known genes with all its parents + 1)).';
