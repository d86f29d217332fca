-- The rules of quality_issue that each accept of proposed_review would violate.
WITH proposed_annotation AS (
    SELECT row_index, taxon_id, gene_id, term_id, evidence, reference, with_from, 'go-warehouse' AS assigned_by
    FROM proposed_review
)
SELECT row_index, string_agg(format('{} ({})', problem, rule), '; ' ORDER BY rule_number)
FROM (SELECT row_index, unnest(rule_numbers) AS rule_number FROM internal.check_new_annotations('proposed_annotation'))
JOIN quality_rule USING (rule_number)
GROUP BY row_index;
