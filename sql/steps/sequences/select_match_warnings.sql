-- Returns a warning for each FASTA file of $checksums of whose sequences under $min_matched_fraction match a gene.
WITH match_count AS (
    SELECT
        name,
        row_count,
        count(*) FILTER (is_matched) AS matched_count,
        min(sequence_id) FILTER (NOT is_matched) AS example_id,
        -- The most frequent species of the unmatched sequences; 0 stands for none.
        mode(coalesce(taxon_id, 0) ORDER BY line) FILTER (NOT is_matched) AS unmatched_taxon_id
    FROM (SELECT *, (sequence_set_id, line) IN (SELECT (sequence_set_id, line) FROM sequence_gene) AS is_matched FROM history.sequence)
    JOIN history.sequence_set USING (sequence_set_id)
    WHERE list_contains($checksums::VARCHAR[], sha256)
    GROUP BY ALL
)
SELECT format('{}: {:,} of its {:,} sequences match a loaded gene. ', name, matched_count, row_count) || CASE
    WHEN NOT EXISTS (FROM gene) THEN
        'Load the annotations of their species or, if it has none, a GO release and this file with --taxon, which makes each protein a gene.'
    WHEN unmatched_taxon_id = 0 THEN format(
        'Its headers name no species, so symbols and locus tags are not compared, and its proteins do not become genes: '
        || 'run `gowh remove {}` and load it with --taxon, or load an id map that has ids such as {}.', name, example_id
    )
    WHEN unmatched_taxon_id NOT IN (SELECT taxon_id FROM gene) THEN format('Load the annotations of taxon {}.', unmatched_taxon_id)
    ELSE format('Load an id map that links ids such as {} to the genes, for example UniProt''s idmapping.dat.', example_id)
END
FROM match_count
WHERE matched_count < $min_matched_fraction * row_count
ORDER BY name;
