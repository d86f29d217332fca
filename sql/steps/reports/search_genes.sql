-- If nothing matches $text exactly, it is matched without a transcript's suffix, as in AT2G46830.1.
WITH exact_match AS (
    SELECT gene_id, taxon_id, true AS is_exact
    FROM find_genes([$text, regexp_replace($text, '\.\d+$', '')], in_species := $species::VARCHAR)
    WHERE is_best
    QUALIFY length(wanted) = max(length(wanted)) OVER ()
)
SELECT symbol, gene_id, species, gene_name
FROM gene
LEFT JOIN exact_match USING (gene_id, taxon_id)
WHERE species = coalesce($species, species) AND (is_exact OR (
    accession_rank = 1 AND (starts_with(lower(symbol), lower($text)) OR contains(lower(gene_name), lower($text)))
))
ORDER BY
    is_exact NULLS LAST, object_class != 'protein-coding', NOT starts_with(lower(symbol), lower($text)),
    length(symbol), symbol, species, gene_id;
