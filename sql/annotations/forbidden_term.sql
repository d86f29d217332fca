CREATE MACRO forbidden_term_at(as_of, under_release := NULL) AS TABLE
WITH violated_constraint AS (
    SELECT candidate.taxon_id, term_id AS constrained_term_id, relation, taxon, taxon_name
    FROM (SELECT taxon_id FROM snapshots_at(as_of) SEMI JOIN internal.taxon_lineage USING (taxon_id)) AS candidate
    CROSS JOIN taxon_constraint
    LEFT JOIN (SELECT *, true AS is_member FROM internal.taxon_lineage) AS lineage USING (taxon_id, taxon)
    WHERE CASE relation
        WHEN 'never_in' THEN is_member
        -- A taxon that no loaded file defines may contain the species.
        ELSE is_member IS NULL
            AND taxon IN (SELECT subject FROM internal.present_taxon_statement WHERE relation = 'union_of'
                OR (relation = 'is_a' AND subject NOT LIKE '%Union%'))
    END
)
SELECT taxon_id, descendant.term_id, constrained_term_id, relation, taxon, taxon_name
FROM violated_constraint
JOIN term_ancestor_at(coalesce(under_release, as_of)) AS descendant ON descendant.ancestor_id = constrained_term_id
QUALIFY row_number() OVER (
    PARTITION BY taxon_id, descendant.term_id ORDER BY distance, constrained_term_id, relation, taxon
) = 1;

COMMENT ON MACRO TABLE forbidden_term_at IS 'The forbidden_term table for the named snapshot.';

CREATE TABLE forbidden_term AS FROM forbidden_term_at('present');

COMMENT ON TABLE forbidden_term IS
    'One row per species and term that a taxon constraint forbids for it, with the nearest such constraint.';
COMMENT ON COLUMN forbidden_term.constrained_term_id IS 'The term itself, or the ancestor that has the constraint.';
COMMENT ON COLUMN forbidden_term.relation IS 'only_in or never_in.';
COMMENT ON COLUMN forbidden_term.taxon IS 'The taxon or union of the constraint.';
COMMENT ON COLUMN forbidden_term.taxon_name IS 'Its name.';
