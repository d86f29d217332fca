CREATE MACRO internal.follow_genes(sources, as_of) AS TABLE
WITH target AS MATERIALIZED (
    FROM history.gene SEMI JOIN snapshots_at(as_of) USING (snapshot_id)
),
id_match AS MATERIALIZED (
    SELECT source.*, target.locus_id AS new_locus_id
    FROM query_table(sources) AS source
    LEFT JOIN target USING (taxon_id, gene_id)
),
source_locus AS MATERIALIZED (
    SELECT
        snapshot_id, taxon_id, locus_id, min(object_class) AS object_class, list(DISTINCT symbol) AS symbols,
        list_distinct(flatten(list(locus_keys))) AS locus_keys, arg_min(new_locus_id, accession_rank) AS new_locus_id
    FROM id_match
    GROUP BY snapshot_id, taxon_id, locus_id
    HAVING count(new_locus_id) < count(*)
),
target_key AS MATERIALIZED (
    SELECT taxon_id, locus_id AS new_locus_id, symbol, unnest(locus_keys) AS key FROM target
),
-- Former symbols also match, because a gene may be renamed after its accession has changed.
target_symbol AS (
    SELECT DISTINCT taxon_id, target.object_class, target.locus_id AS new_locus_id, former_row.symbol
    FROM target
    JOIN history.gene AS former_row USING (taxon_id, gene_id)
),
symbol_match AS MATERIALIZED (
    SELECT snapshot_id, taxon_id, locus_id, locus_keys, symbol, target_symbol.new_locus_id
    FROM (SELECT *, unnest(symbols) AS symbol FROM source_locus WHERE new_locus_id IS NULL)
    JOIN target_symbol USING (taxon_id, object_class, symbol)
),
different_locus AS (
    -- Both loci have a key of the same type. Equal keys match at a lower tier than symbols, so these differ.
    SELECT snapshot_id, taxon_id, locus_id, new_locus_id
    FROM (SELECT *, unnest(locus_keys) AS old_key FROM symbol_match)
    JOIN target_key USING (taxon_id, new_locus_id)
    WHERE split_part(old_key, ':', 1) = split_part(key, ':', 1) AND regexp_matches(key, '^(tag|entrez|ensembl):')
    UNION ALL
    -- The old snapshot also contains the target gene, under another symbol.
    SELECT symbol_match.snapshot_id, symbol_match.taxon_id, symbol_match.locus_id, new_locus_id
    FROM symbol_match
    JOIN target ON target.taxon_id = symbol_match.taxon_id AND target.locus_id = new_locus_id
    SEMI JOIN history.gene AS old ON old.snapshot_id = symbol_match.snapshot_id AND old.gene_id = target.gene_id
),
candidate AS (
    SELECT snapshot_id, taxon_id, locus_id, new_locus_id, 1 AS tier, true AS has_same_symbol
    FROM source_locus
    WHERE new_locus_id IS NOT NULL
    UNION ALL
    SELECT
        snapshot_id, taxon_id, locus_id, target_key.new_locus_id,
        CASE split_part(key, ':', 1) WHEN 'accession' THEN 2 WHEN 'alias' THEN 5 ELSE 3 END,
        list_contains(symbols, symbol)
    FROM (SELECT *, unnest(locus_keys) AS key FROM source_locus)
    JOIN target_key USING (taxon_id, key)
    UNION ALL
    SELECT snapshot_id, taxon_id, locus_id, new_locus_id, 4, (new_locus_id, symbol) IN (SELECT (locus_id, symbol) FROM target)
    FROM symbol_match
    ANTI JOIN different_locus USING (snapshot_id, taxon_id, locus_id, new_locus_id)
),
locus_match AS (
    SELECT snapshot_id, taxon_id, locus_id, min(new_locus_id) AS new_locus_id, min(tier) AS tier
    FROM (FROM candidate QUALIFY rank() OVER (PARTITION BY snapshot_id, taxon_id, locus_id ORDER BY tier, has_same_symbol DESC) = 1)
    GROUP BY snapshot_id, taxon_id, locus_id
    HAVING count(DISTINCT new_locus_id) = 1
)
SELECT
    snapshot_id, gene_id, symbol, taxon_id, locus_id,
    coalesce(id_match.new_locus_id, locus_match.new_locus_id) AS new_locus_id,
    CASE WHEN id_match.new_locus_id IS NOT NULL THEN 'id'
        ELSE ['another accession', 'secondary accession', 'locus', 'symbol', 'locus'][tier]
    END AS matched_by
FROM id_match
LEFT JOIN locus_match USING (snapshot_id, taxon_id, locus_id);

COMMENT ON MACRO TABLE internal.follow_genes IS 'match_loci for a named table with a subset of the rows of history.gene.';

CREATE MACRO match_loci(old, new) AS TABLE
WITH old_gene AS (FROM history.gene SEMI JOIN snapshots_at(old) USING (snapshot_id))
SELECT * EXCLUDE snapshot_id FROM internal.follow_genes('old_gene', new);

COMMENT ON MACRO TABLE match_loci IS
    'One row per accession of the snapshot old, with the locus_id of its gene in new (NULL if none), by id, another accession of the gene, secondary accession, locus or symbol.';

CREATE MACRO internal.derive_gene_successors() AS TABLE
WITH last_seen AS MATERIALIZED (
    SELECT taxon_id, gene_id, arg_max(snapshot_id, (taken_on, snapshot_id)) AS snapshot_id
    FROM history.gene
    JOIN history.snapshot USING (snapshot_id, taxon_id)
    ANTI JOIN (FROM gene_at('present')) USING (taxon_id, gene_id)
    GROUP BY ALL
),
-- Decisions whose snapshot has been removed. No snapshot has the id 0.
reviewed_object AS (
    SELECT
        0 AS snapshot_id, gene_id, taxon_id, arg_max(symbol, review_id) AS symbol,
        arg_max(gene_synonyms, review_id) AS gene_synonyms,
        internal.classify_object(arg_max(gene_type, review_id), gene_id) AS object_class, gene_id AS locus_id, 1 AS accession_rank
    FROM review
    LEFT JOIN history.reviewed_gene USING (review_id)
    ANTI JOIN history.gene USING (taxon_id, gene_id)
    GROUP BY gene_id, taxon_id
),
former_gene AS MATERIALIZED (
    FROM history.gene
    SEMI JOIN (FROM history.gene SEMI JOIN last_seen USING (snapshot_id, gene_id)) USING (snapshot_id, locus_id)
    UNION ALL BY NAME
    FROM internal.add_locus_keys('reviewed_object')
)
SELECT gene_id, symbol, taxon_id, new_locus_id AS locus_id, matched_by
FROM internal.follow_genes('former_gene', 'present')
WHERE new_locus_id IS NOT NULL
    AND (snapshot_id = 0 OR (snapshot_id, gene_id) IN (SELECT (snapshot_id, gene_id) FROM last_seen));

COMMENT ON MACRO TABLE internal.derive_gene_successors IS 'The rows of gene_successor, computed from history.gene and review.';

CREATE TABLE gene_successor AS FROM internal.derive_gene_successors();

COMMENT ON TABLE gene_successor IS
    'One row per id that occurs in another snapshot or a decision but not in the present, if its gene is in the present under another id.';
COMMENT ON COLUMN gene_successor.locus_id IS 'The locus_id of its gene in the present.';
COMMENT ON COLUMN gene_successor.matched_by IS 'another accession (of its gene), secondary accession, locus (a tag or a mapped id) or symbol.';

CREATE VIEW internal.present_locus AS
SELECT gene_id, symbol, taxon_id, locus_id FROM gene
UNION ALL
SELECT gene_id, symbol, taxon_id, locus_id FROM gene_successor;

COMMENT ON VIEW internal.present_locus IS 'One row per present or former id of a gene of the present.';
