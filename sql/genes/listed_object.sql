CREATE MACRO internal.to_local_id(id) AS CASE WHEN contains(id, ':') THEN id ELSE 'local:' || id END;

COMMENT ON MACRO internal.to_local_id IS 'The gene_id of an id in a table or FASTA file.';

CREATE MACRO internal.describe_listed_objects(snapshot_ids) AS TABLE
WITH listed_object AS (
    SELECT
        snapshot_id, gene_id,
        -- A symbol that identifies a gene precedes one that a tool took from an orthologue.
        arg_min(symbol, (parent_id IS NOT NULL, source_file)) AS symbol,
        arg_min(gene_name, (parent_id IS NOT NULL, source_file)) AS gene_name,
        string_agg(DISTINCT gene_synonyms, '|' ORDER BY gene_synonyms) AS gene_synonyms,
        min(nullif(parent_id, gene_id)) AS stated_parent_id,
        CASE WHEN NOT bool_or(parent_id IS NULL AND symbol IS NOT NULL) THEN min(parent_id) END AS default_parent_id
    FROM history.listed_gene
    WHERE snapshot_id IN (SELECT unnest(snapshot_ids))
    GROUP BY snapshot_id, gene_id
),
mapped_isoform AS (
    SELECT snapshot_id, internal.to_local_id(ids[1]) AS isoform_id, arg_max(internal.to_local_id(ids[2]), (id_map_id, line)) AS parent_id
    FROM history.id_entry
    JOIN history.snapshot ON coalesce(id_entry.taxon_id = snapshot.taxon_id, true)
    WHERE id_map_id IN (SELECT id_map_id FROM history.id_map WHERE format = 'isoform_map')
        AND snapshot_id IN (SELECT snapshot_id FROM listed_object)
    GROUP BY ALL
),
isoform AS MATERIALIZED (
    SELECT
        listed_object.snapshot_id, gene_id, symbol, gene_name, gene_synonyms,
        coalesce(
            mapped_protein.parent_id, mapped_transcript.parent_id, stated_parent_id,
            -- Trinity's TRINITY_DN1_c0_g1_i1, and Augustus' g1.t1.
            'local:' || nullif(regexp_extract(gene_id, '([^:|]*_c\d+_g\d+)_i\d+', 1), ''),
            nullif(regexp_extract(gene_id, '^(.*g\d+)\.t\d+(\.p\d+)?$', 1), ''),
            -- TransDecoder's proteins belong to their transcript.
            nullif(regexp_extract(gene_id, '^(.+)\.p\d+$', 1), ''),
            default_parent_id
        ) AS parent_id
    FROM listed_object
    LEFT JOIN mapped_isoform AS mapped_protein
        ON mapped_protein.snapshot_id = listed_object.snapshot_id AND mapped_protein.isoform_id = gene_id
    LEFT JOIN mapped_isoform AS mapped_transcript
        ON mapped_transcript.snapshot_id = listed_object.snapshot_id AND mapped_transcript.isoform_id = regexp_replace(gene_id, '\.p\d+$', '')
),
-- A gene is an object even if only its isoforms are listed. It takes the labels that it lacks from the first that has them.
labelled_object AS (
    SELECT *, false AS is_inherited FROM isoform
    UNION ALL
    SELECT snapshot_id, parent_id, symbol, gene_name, NULL, parent_id, true FROM isoform WHERE parent_id != gene_id
)
SELECT
    snapshot_id, gene_id,
    arg_min(symbol, (is_inherited, symbol)) AS symbol,
    arg_min(gene_name, (is_inherited, gene_name)) AS gene_name,
    min(gene_synonyms) AS gene_synonyms,
    arg_min(parent_id, is_inherited) AS parent_id
FROM labelled_object
GROUP BY snapshot_id, gene_id;

COMMENT ON MACRO TABLE internal.describe_listed_objects IS
    'One row per snapshot of a list of snapshot_id, and object that its tables or FASTA files list or imply. parent_id is its gene, or NULL if its symbol decides that.';
