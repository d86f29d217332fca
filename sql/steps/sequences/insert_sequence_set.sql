-- Stores the rows of `parsed_sequence` that are of $taxa, and returns their count.
SET VARIABLE sequence_set_id = (SELECT coalesce(max(sequence_set_id), 0) + 1 FROM history.sequence_set);

INSERT INTO history.sequence
SELECT getvariable('sequence_set_id'), line, sequence_id, coalesce(taxon_alias.taxon_id, written_taxon_id), symbol, description, residues
FROM (
    -- No header can name a species that the user has named.
    SELECT * EXCLUDE (taxon_id), coalesce(if($is_custom_species, NULL, taxon_id::INTEGER), $default_taxon_id::INTEGER) AS written_taxon_id
    FROM parsed_sequence
)
LEFT JOIN (SELECT taxon_id, unnest(other_taxon_ids) AS other_id FROM species) AS taxon_alias ON other_id = written_taxon_id
WHERE len($taxa::INTEGER[]) = 0 OR written_taxon_id IS NULL OR list_contains($taxa::INTEGER[], written_taxon_id)
ORDER BY line;

INSERT INTO history.sequence_set
SELECT getvariable('sequence_set_id'), $name, count(*), $file, $sha256, $now
FROM history.sequence
WHERE sequence_set_id = getvariable('sequence_set_id')
RETURNING row_count;
