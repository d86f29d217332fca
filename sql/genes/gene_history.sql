CREATE MACRO internal.describe_genes(snapshot_ids) AS TABLE
WITH annotated_object AS (
    SELECT snapshot_id, gene_id, min(line) AS line, count(*) AS row_count
    FROM history.annotation
    WHERE snapshot_id IN (SELECT unnest(snapshot_ids))
    GROUP BY ALL
),
mapped_symbol AS (
    SELECT ids[1] AS gene_id, arg_max(symbol, id_map_id) AS symbol FROM history.id_entry GROUP BY ALL
),
-- One line of a table may contain several terms, and the files of a snapshot have the same line numbers.
annotated_label AS (
    SELECT DISTINCT ON (snapshot_id, gene_id) snapshot_id, gene_id, symbol, gene_name, gene_synonyms, gene_type, row_count
    FROM annotated_object
    JOIN history.annotation USING (snapshot_id, gene_id, line)
    ORDER BY snapshot_id, gene_id, source_file
),
described_object AS (
    SELECT
        snapshot_id, gene_id,
        coalesce(
            listed.symbol, annotated.symbol, mapped_symbol.symbol,
            CASE WHEN listed.gene_id IS NULL THEN gene_id ELSE regexp_replace(gene_id, '^local:', '') END
        ) AS symbol,
        taxon_id, species,
        coalesce(listed.gene_name, annotated.gene_name) AS gene_name,
        coalesce(listed.gene_synonyms, annotated.gene_synonyms) AS gene_synonyms,
        gene_type, internal.classify_object(gene_type, gene_id) AS object_class, coalesce(annotated.row_count, 0) AS row_count, parent_id
    FROM annotated_label AS annotated
    FULL JOIN internal.describe_listed_objects(snapshot_ids) AS listed USING (snapshot_id, gene_id)
    JOIN history.snapshot USING (snapshot_id)
    LEFT JOIN mapped_symbol USING (gene_id)
),
keyed_object AS MATERIALIZED (
    SELECT * REPLACE (coalesce('gene:' || parent_id, own_key) AS own_key) FROM internal.add_locus_keys('described_object')
)
SELECT
    snapshot_id, gene_id, symbol, taxon_id, species, gene_name, gene_synonyms, gene_type,
    object_class = 'complex' AS is_complex, row_count, accession_rank, object_class, locus_id, locus_keys
FROM keyed_object
JOIN internal.assign_loci('keyed_object') USING (snapshot_id, gene_id)
ORDER BY snapshot_id, gene_id;

COMMENT ON MACRO TABLE internal.describe_genes IS 'The rows of history.gene for a list of snapshot_id, computed from the annotations, listed genes and id maps.';

CREATE TABLE history.gene AS FROM internal.describe_genes((SELECT list(snapshot_id) FROM history.snapshot));

COMMENT ON TABLE history.gene IS 'One row per snapshot and object that it annotates or lists.';
COMMENT ON COLUMN history.gene.locus_keys IS
    'The keys that identify its locus, as TYPE:ID: locus tags, gene ids from id maps, and its primary accession.';

CREATE MACRO internal.count_genes() AS TABLE
SELECT
    snapshot_id,
    count(*) FILTER (object_class = 'protein-coding') AS gene_count,
    count(*) FILTER (object_class = 'RNA') AS rna_count,
    count(*) FILTER (object_class = 'complex') AS complex_count
FROM history.gene
WHERE accession_rank = 1
GROUP BY ALL;

COMMENT ON MACRO TABLE internal.count_genes IS 'The rows of history.gene_count, computed from history.gene.';

CREATE TABLE history.gene_count AS FROM internal.count_genes();

COMMENT ON TABLE history.gene_count IS 'One row per snapshot, with its number of loci by object_class.';
COMMENT ON COLUMN history.gene_count.gene_count IS 'Number of protein-coding genes.';
