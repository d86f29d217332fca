-- Returns the sequence sets of $checksums whose proteins become genes: those of one species that has only tables.
-- A species that GO curates needs --taxon, as its annotations may be loaded later.
SELECT sha256
FROM history.sequence
JOIN history.sequence_set USING (sequence_set_id)
WHERE list_contains($checksums::VARCHAR[], sha256) AND ($is_recombined OR sha256 NOT IN (SELECT sha256 FROM history.snapshot_file))
GROUP BY sha256
HAVING count(taxon_id) = count(*) AND min(taxon_id) = max(taxon_id)
    AND min(taxon_id) NOT IN (SELECT taxon_id FROM history.snapshot WHERE id_space NOT IN ('table', 'predicted'))
    AND (
        min(taxon_id) NOT IN (SELECT unnest($curated_taxa::INTEGER[]))
        OR ($has_taxon_option AND EXISTS (FROM history.release))
    );
