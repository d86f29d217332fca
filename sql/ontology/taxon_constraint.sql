CREATE VIEW internal.present_taxon_file AS
SELECT taxon_file_id, name, sha256 FROM history.taxon_file QUALIFY row_number() OVER (PARTITION BY format ORDER BY taxon_file_id DESC) = 1;

COMMENT ON VIEW internal.present_taxon_file IS 'The rows of history.taxon_file that apply.';
COMMENT ON COLUMN internal.present_taxon_file.name IS 'Its name in `gowh status`.';

CREATE VIEW internal.present_taxon_statement AS
SELECT subject, relation, target FROM history.taxon_statement SEMI JOIN internal.present_taxon_file USING (taxon_file_id);

COMMENT ON VIEW internal.present_taxon_statement IS 'The statements of the taxon files that apply.';
COMMENT ON COLUMN internal.present_taxon_statement.subject IS 'As in history.taxon_statement.';
COMMENT ON COLUMN internal.present_taxon_statement.target IS 'As in history.taxon_statement.';

CREATE VIEW internal.taxon_lineage AS
WITH RECURSIVE edge AS (
    SELECT subject AS child, target AS parent FROM internal.present_taxon_statement WHERE relation IN ('is_a', 'alt_id')
    UNION
    SELECT target, subject FROM internal.present_taxon_statement WHERE relation IN ('union_of', 'alt_id')
),
lineage AS (
    SELECT DISTINCT taxon_id, 'NCBITaxon:' || taxon_id AS taxon FROM history.snapshot
    UNION
    SELECT taxon_id, parent FROM lineage JOIN edge ON child = taxon
)
FROM lineage
-- An incomplete lineage would make the species violate only_in constraints that it meets.
WHERE taxon_id IN (SELECT taxon_id FROM lineage WHERE taxon = 'NCBITaxon:1');

COMMENT ON VIEW internal.taxon_lineage IS
    'One row per loaded species whose lineage reaches the root, and taxon or union that contains it.';
COMMENT ON COLUMN internal.taxon_lineage.taxon IS 'The id of the taxon or union.';

CREATE VIEW taxon_constraint AS
SELECT
    subject AS term_id,
    relation,
    target AS taxon,
    (
        SELECT min(naming.target) FROM internal.present_taxon_statement AS naming
        WHERE naming.subject = constraint_row.target AND naming.relation = 'name'
    ) AS taxon_name
FROM internal.present_taxon_statement AS constraint_row
WHERE relation IN ('only_in', 'never_in');

COMMENT ON VIEW taxon_constraint IS 'One row per taxon constraint of GO. It also applies to the descendants of its term.';
COMMENT ON COLUMN taxon_constraint.relation IS 'only_in or never_in.';
COMMENT ON COLUMN taxon_constraint.taxon IS 'A taxon or a union of taxa, such as NCBITaxon:33090.';
COMMENT ON COLUMN taxon_constraint.taxon_name IS 'Its name; NULL if no loaded file has it.';
