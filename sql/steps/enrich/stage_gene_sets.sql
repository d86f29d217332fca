-- Like stage_terms.sql, for the sets of a GMT file. The parameters of each table are parallel, newline-separated lists.
CREATE OR REPLACE TEMP TABLE listed_gene AS
SELECT unnest(string_split($list_names, chr(10))) AS list_name, unnest(string_split($gene_ids, chr(10))) AS gene_id;

CREATE OR REPLACE TEMP TABLE background_gene AS
SELECT unnest(string_split($background_ids, chr(10))) AS gene_id, unnest(string_split($symbols, chr(10))) AS symbol;

CREATE OR REPLACE TEMP TABLE term_name AS
SELECT unnest(string_split($set_ids, chr(10))) AS term_id, unnest(string_split($set_names, chr(10))) AS name;

CREATE OR REPLACE TEMP TABLE term_gene AS
SELECT DISTINCT gene_id, term_id, '' AS aspect, false AS is_predicted
FROM (
    SELECT term_id, unnest(string_split(members, chr(9))) AS gene_id
    FROM (SELECT unnest(string_split($set_ids, chr(10))) AS term_id, unnest(string_split($members, chr(10))) AS members)
)
SEMI JOIN background_gene USING (gene_id);
