CREATE MACRO term_information(ic, in_species := NULL, evidence_set := 'all') AS TABLE
WITH corpus_species AS (
    SELECT CASE
        WHEN ic = 'structural' THEN NULL
        WHEN ic != 'corpus' THEN error('ic must be structural or corpus, not ' || ic)
        WHEN count(*) = 1 THEN min(taxon_id)
        ELSE error('Corpus IC requires exactly one loaded species: specify it with in_species')
    END AS taxon_id
    FROM snapshots_at('present')
    WHERE in_species IS NULL OR species = find_species(in_species)
)
SELECT term_id, aspect, structural_ic AS information
FROM structural_content_at('present')
WHERE ic = 'structural'
UNION ALL
SELECT term_id, aspect, corpus_ic
FROM information_content_at('present', evidence_set := evidence_set)
WHERE ic != 'structural' AND taxon_id = (FROM corpus_species);

COMMENT ON MACRO TABLE term_information IS
    'One row per live term, with its structural or corpus IC as `information`.';

-- `pairs` is a table because DuckDB would recompute the IC for every call of a scalar macro.
CREATE MACRO term_similarity(
    pairs, measure := 'lin', ic := 'structural', in_species := NULL, evidence_set := 'all'
) AS TABLE
WITH requested_term_pair AS MATERIALIZED (
    SELECT DISTINCT #1 AS term_id, #2 AS other_id FROM query_table(pairs)
),
term_with_ic AS MATERIALIZED (
    FROM term_information(lower(ic), in_species := in_species, evidence_set := evidence_set)
),
ranked_ancestor AS (
    SELECT
        child.term_id,
        {
            'ancestor_ic': child.information,
            'parent_ic': coalesce(max(parent.information) FILTER (distance = 1), 0)
        } AS ic_values
    FROM term_with_ic AS child
    JOIN term_ancestor AS edge ON edge.term_id = child.term_id AND edge.distance <= 1
    JOIN term_with_ic AS parent ON parent.term_id = edge.ancestor_id
    GROUP BY child.term_id, child.information
),
term_ancestor_list AS MATERIALIZED (
    SELECT term_id, list(ancestor_id) AS ancestor_ids
    FROM term_ancestor
    WHERE term_id IN (SELECT unnest([term_id, other_id]) FROM requested_term_pair)
    GROUP BY ALL
),
pair_with_ancestors AS MATERIALIZED (
    SELECT requested.term_id, requested.other_id, first_term.ancestor_ids AS term_ancestor_ids, second_term.ancestor_ids AS other_ancestor_ids
    FROM requested_term_pair AS requested
    JOIN term_ancestor_list AS first_term ON first_term.term_id = requested.term_id
    JOIN term_ancestor_list AS second_term ON second_term.term_id = requested.other_id
),
-- The IC of the most informative common ancestor (MICA), and the highest IC among its parents.
most_informative_ancestor AS (
    SELECT common_ancestor.term_id, common_ancestor.other_id, max(ic_values) AS mica
    FROM (SELECT term_id, other_id, unnest(list_intersect(term_ancestor_ids, other_ancestor_ids)) AS id FROM pair_with_ancestors) AS common_ancestor
    JOIN ranked_ancestor ON ranked_ancestor.term_id = common_ancestor.id
    GROUP BY ALL
),
disjoint_pair AS (
    SELECT ancestry.term_id, ancestry.other_id, min(disjointness.path_length) AS path_length
    FROM pair_with_ancestors AS ancestry
    JOIN term_disjoint AS disjointness
        ON list_contains(term_ancestor_ids, disjointness.term_id) AND list_contains(other_ancestor_ids, disjointness.target_id)
    WHERE lower(measure) = 'disjoint'
        AND NOT list_contains(term_ancestor_ids, ancestry.other_id) AND NOT list_contains(other_ancestor_ids, ancestry.term_id)
    GROUP BY ALL
)
SELECT
    term_id,
    other_id,
    CASE lower(measure)
        WHEN 'resnik' THEN mica.ancestor_ic
        WHEN 'disjoint' THEN mica.ancestor_ic - coalesce((mica.ancestor_ic - mica.parent_ic) / path_length, 0)
        WHEN 'lin' THEN CASE
            WHEN mica IS NOT NULL AND term_id = other_id THEN 1
            WHEN mica.ancestor_ic = 0 THEN 0
            ELSE 2 * mica.ancestor_ic / (first_term.term_ic + second_term.term_ic)
        END
        ELSE error(concat('measure must be lin, resnik or disjoint, not ', measure))
    END AS similarity
FROM requested_term_pair
LEFT JOIN most_informative_ancestor USING (term_id, other_id)
LEFT JOIN disjoint_pair USING (term_id, other_id)
LEFT JOIN (SELECT term_id, information AS term_ic FROM term_with_ic) AS first_term USING (term_id)
LEFT JOIN (SELECT term_id AS other_id, information AS term_ic FROM term_with_ic) AS second_term USING (other_id);

COMMENT ON MACRO TABLE term_similarity IS
    'One row per distinct pair of GO ids in the first two columns of the named table or CTE, with their similarity by lin, resnik or disjoint; NULL unless both are live and of one aspect.';
