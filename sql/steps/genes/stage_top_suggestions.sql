-- The $top suggestions in each aspect of the locus $locus_id.
CREATE OR REPLACE TEMP TABLE top_suggestion AS
FROM gene_suggestion WHERE gene_id = $locus_id AND taxon_id = $taxon_id AND rank <= $top;
