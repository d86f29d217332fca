WITH relation_label (asserted_relation, position, outgoing_label, incoming_label) AS (
    VALUES
        ('is_a', 1, 'is a', 'has subtype'),
        ('part_of', 2, 'is part of', 'has part'),
        ('regulates', 3, 'regulates', 'is regulated by'),
        ('positively_regulates', 4, 'positively regulates', 'is positively regulated by'),
        ('negatively_regulates', 5, 'negatively regulates', 'is negatively regulated by')
),
edge AS (
    SELECT relation AS asserted_relation, term_id = $term_id AS is_outgoing, if(is_outgoing, target_id, term_id) AS related_id
    FROM term_relation
    WHERE $term_id IN (term_id, target_id)
)
SELECT
    coalesce(
        if(is_outgoing, outgoing_label, incoming_label), if(is_outgoing, '', 'is the target of ') || asserted_relation
    ) AS relation,
    name,
    term_id,
    NOT is_outgoing AND coalesce(position <= 2, true) AS is_child
FROM edge
JOIN term ON term_id = related_id
LEFT JOIN relation_label USING (asserted_relation)
ORDER BY is_outgoing DESC, is_child, position, relation, name;
