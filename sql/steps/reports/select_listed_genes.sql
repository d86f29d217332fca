-- The genes of each line of $entries. An entry of several species keeps those that match the most entries.
WITH list_entry AS (
    SELECT unnest(lines) AS entry, generate_subscripts(lines, 1) AS position FROM (SELECT string_split($entries, chr(10)) AS lines)
),
gene_match AS (
    SELECT *, wanted AS entry, count(DISTINCT wanted) OVER (PARTITION BY species) AS species_match_count
    FROM internal.find_genes_by_species(string_split($entries, chr(10)), NULL, 'present')
    WHERE is_best
)
SELECT entry, symbol, gene_id, species, gene_name, coalesce(matched_by, 'no match') AS matched_by
FROM list_entry
LEFT JOIN gene_match USING (entry)
QUALIFY rank() OVER (PARTITION BY entry ORDER BY species_match_count DESC, tier) = 1
ORDER BY position, species, gene_id;
