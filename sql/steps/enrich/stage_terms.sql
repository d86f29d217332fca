-- Stages the inputs of internal.count_terms for GO. $list_names and $gene_ids are parallel.
-- Lists are bound as newline-separated text, which is much faster than a list.
CREATE OR REPLACE TEMP TABLE listed_gene AS
SELECT unnest(string_split($list_names, chr(10))) AS list_name, unnest(string_split($gene_ids, chr(10))) AS gene_id;

CREATE OR REPLACE TEMP TABLE background_gene AS
FROM internal.select_background(string_split($gene_ids, chr(10)), string_split($background_ids::VARCHAR, chr(10)), $taxon_id, $as_of);

CREATE OR REPLACE TEMP TABLE term_gene AS
FROM internal.select_term_genes($taxon_id, $evidence, $as_of, $min_score::DOUBLE, NULL)
SEMI JOIN background_gene USING (gene_id)
WHERE list_contains($aspects::VARCHAR[], aspect);

CREATE OR REPLACE TEMP TABLE term_name AS SELECT term_id, name FROM term_at($as_of);
