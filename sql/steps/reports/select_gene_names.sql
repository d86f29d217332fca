-- The ids and synonyms of the locus $locus_id.
WITH accession AS MATERIALIZED (
    FROM gene WHERE locus_id = $locus_id AND taxon_id = $taxon_id
)
SELECT
    list(gene_id ORDER BY accession_rank) AS accessions,
    list_sort(list_distinct(flatten(list(
        internal.extract_locus_tags(concat_ws('|', gene_id, symbol, gene_synonyms), taxon_id)
    )))) AS locus_tags,
    list_sort(list_distinct(flatten(list(string_split(gene_synonyms, '|'))))) AS synonyms,
    (SELECT coalesce(list_sort(list(DISTINCT xref)), []) FROM gene_xref SEMI JOIN accession USING (taxon_id, gene_id)) AS xrefs
FROM accession;
