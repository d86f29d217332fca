CREATE MACRO internal.classify_object(gene_type, gene_id) AS CASE
    WHEN gene_type ILIKE '%complex' OR gene_type = 'GO:0032991' OR gene_id LIKE 'ComplexPortal:%' THEN 'complex'
    WHEN gene_id LIKE 'RNAcentral:%' THEN 'RNA'
    -- GPI 2.0 gives the type as an ontology id.
    WHEN gene_type IS NULL OR regexp_full_match(
        gene_type,
        '(?i)protein(.coding(.gene)?)?|gene|gene.(product|segment)|polypeptide|mRNA|ORF'
        || '|PR:000000001|SO:000(0704|1217|0234)|CHEBI:(36080|33695)'
    ) THEN 'protein-coding'
    WHEN regexp_matches(
        gene_type,
        '(?i)RNA|ribozyme|CHEBI:33697|SO:000(0655|025[23]|027[456]|126[3578]|1272|1637|1877|2127)'
    ) THEN 'RNA'
    ELSE 'other'
END;

COMMENT ON MACRO internal.classify_object IS 'The object_class of a GAF type: protein-coding, RNA, complex or other.';

CREATE MACRO internal.add_locus_keys(objects) AS TABLE
WITH identified_object AS MATERIALIZED (
    SELECT
        *,
        bare_id(gene_id) AS accession,
        CASE
            WHEN regexp_matches(gene_id, '(?i)^(UniProt(KB)?|RefSeq|PR|Ensembl|TAIR|local):') THEN internal.to_locus_key(accession)
            -- The other databases assign one id to each gene.
            ELSE coalesce(internal.to_locus_key(accession), 'database:' || accession)
        END AS own_key
    FROM query_table(objects)
),
mapped_object AS (
    SELECT product.id AS accession, identified_object.taxon_id, list(DISTINCT locus.locus_key) AS mapped_keys
    FROM history.mapped_id AS product
    JOIN history.mapped_id AS locus USING (id_map_id, line)
    JOIN (SELECT DISTINCT accession, taxon_id FROM identified_object) AS identified_object ON identified_object.accession = product.id
    WHERE product.locus_key IS NULL AND locus.locus_key IS NOT NULL AND coalesce(product.taxon_id = identified_object.taxon_id, true)
    GROUP BY ALL
)
SELECT
    * EXCLUDE (accession, mapped_keys),
    list_sort(list_distinct(
        [own_key, CASE WHEN len([key FOR key IN coalesce(mapped_keys, []) IF key LIKE 'accession:%']) = 0 THEN 'accession:' || accession END]
        || coalesce(mapped_keys, [])
        || CASE WHEN own_key LIKE 'tag:%' THEN [] ELSE
            ['tag:' || tag FOR tag IN internal.extract_locus_tags(concat_ws('|', symbol, gene_synonyms), taxon_id)]
        END
        -- A CG number without Dmel_ may be a former one, so two different numbers do not conflict.
        || CASE WHEN taxon_id != 7227 THEN [] ELSE
            ['alias:' || alias FOR alias IN regexp_extract_all(concat_ws('|', symbol, gene_synonyms), '\b(?:Dmel_)?(CG\d+)\b', 1)]
        END
    )) AS locus_keys
FROM identified_object
LEFT JOIN mapped_object USING (accession, taxon_id);

COMMENT ON MACRO TABLE internal.add_locus_keys IS
    'The named table of gene_id, symbol, taxon_id and gene_synonyms, with own_key (gene_id as a locus key, if it is one) and locus_keys.';

CREATE MACRO internal.assign_loci(objects) AS TABLE
WITH RECURSIVE
-- Several keys of one type, as for a histone that eight loci encode, do not identify a locus.
unique_key AS MATERIALIZED (
    SELECT snapshot_id, object_class, symbol, gene_id, split_part(key, ':', 1) AS key_type, min(key) AS key
    FROM (SELECT *, unnest(CASE WHEN own_key IS NULL THEN locus_keys ELSE [own_key] END) AS key FROM query_table(objects))
    GROUP BY snapshot_id, object_class, symbol, gene_id, key_type
    HAVING count(*) = 1
),
ambiguous_symbol AS (
    SELECT snapshot_id, object_class, symbol, unnest(list(gene_id)) AS gene_id
    FROM unique_key
    WHERE key_type NOT IN ('accession', 'alias')
    GROUP BY snapshot_id, object_class, symbol, key_type
    HAVING min(key) != max(key)
),
shared_key AS MATERIALIZED (
    SELECT snapshot_id, gene_id, min(gene_id) OVER same_key AS group_id
    FROM (
        -- Several named genes can list one former CG number. Clone and CG names are placeholders for a symbol.
        SELECT snapshot_id, object_class, gene_id, key
        FROM (SELECT *, CASE WHEN NOT regexp_matches(symbol, 'CG\d+|[:.]') THEN lower(symbol) END AS name FROM unique_key)
        WINDOW same_alias AS (PARTITION BY snapshot_id, object_class, key)
        QUALIFY key_type != 'alias' OR min(name) OVER same_alias IS NOT DISTINCT FROM max(name) OVER same_alias
        UNION ALL
        SELECT snapshot_id, object_class, gene_id, 'symbol:' || symbol
        FROM query_table(objects)
        ANTI JOIN ambiguous_symbol USING (snapshot_id, gene_id)
        WHERE parent_id IS NULL
    )
    WINDOW same_key AS (PARTITION BY snapshot_id, object_class, key)
    QUALIFY count(*) OVER same_key > 1
),
-- A locus is a connected component of the groups that share a key.
edge AS MATERIALIZED (
    SELECT DISTINCT snapshot_id, source_group.group_id, target_group.group_id AS other_id
    FROM shared_key AS source_group
    JOIN shared_key AS target_group USING (snapshot_id, gene_id)
),
reachable (snapshot_id, group_id, other_id) AS (
    FROM edge
    UNION
    SELECT edge.snapshot_id, reachable.group_id, edge.other_id
    FROM reachable
    JOIN edge ON edge.snapshot_id = reachable.snapshot_id AND edge.group_id = reachable.other_id
),
component AS (
    SELECT snapshot_id, gene_id, min(other_id) AS component_id
    FROM shared_key
    JOIN reachable USING (snapshot_id, group_id)
    GROUP BY ALL
)
SELECT snapshot_id, gene_id, first_value(gene_id) OVER same_locus AS locus_id, row_number() OVER same_locus AS accession_rank
FROM query_table(objects)
LEFT JOIN component USING (snapshot_id, gene_id)
WINDOW same_locus AS (PARTITION BY snapshot_id, coalesce(component_id, gene_id) ORDER BY (gene_id = parent_id) IS NOT true, row_count DESC, gene_id);

COMMENT ON MACRO TABLE internal.assign_loci IS
    'The locus_id and accession_rank of each row of the named table. Accessions belong to the same locus if they share a key, or share a symbol and have no conflicting keys.';
