-- Counts the links from an id map's ids to genes, and those whose id also identifies another gene.
WITH link AS (
    SELECT DISTINCT taxon_id, locus_id, symbol, xref
    FROM gene_xref
    JOIN gene USING (taxon_id, gene_id, symbol)
    WHERE id_map_id = (SELECT id_map_id FROM history.id_map WHERE sha256 = $sha256)
),
xref_usage AS (
    SELECT taxon_id, xref, count(DISTINCT locus_id) AS locus_count, count(DISTINCT symbol) AS symbol_count
    FROM (FROM link UNION ALL SELECT taxon_id, locus_id, symbol, unnest([bare_id(gene_id), symbol]) FROM gene)
    GROUP BY ALL
)
SELECT
    count(*) AS link_count,
    count(*) FILTER (locus_count > 1) AS locus_conflict_count,
    -- The map itself may have merged the loci, so symbols are compared too.
    count(*) FILTER (locus_count > 1 OR symbol_count > 1) AS conflict_count,
    arg_max(xref, (greatest(locus_count, symbol_count), xref)) AS example
FROM link
JOIN xref_usage USING (taxon_id, xref);
