-- The species of the present, the papers that they cite, their gene counts by term and their forbidden terms.
CREATE TEMP TABLE species_index AS
SELECT (row_number() OVER (ORDER BY taxon_id) - 1)::INTEGER AS species_index, species, taxon_id
FROM snapshot
WHERE is_present AND NOT is_minor;

FROM species_index ORDER BY species_index;

SELECT species_index, paper_id FROM paper_species JOIN species_index USING (taxon_id);

SELECT species_index, term_id, count(*) AS gene_count FROM gene_term JOIN species_index USING (taxon_id) GROUP BY ALL;

SELECT species_index, term_id FROM forbidden_term JOIN species_index USING (taxon_id);
