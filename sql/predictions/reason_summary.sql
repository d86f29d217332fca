CREATE MACRO internal.select_main_reasons(suggestions) AS TABLE
WITH distinct_reason AS (
    SELECT
        taxon_id, gene_id, term_id, reason, label, min(rank) AS rank, arg_min(source, rank) AS source,
        list_position(['implied by', 'orthologue', 'homologue', 'family member', 'shared paper', 'refines', 'similar gene'], reason) AS priority
    FROM reasons_of(suggestions)
    GROUP BY taxon_id, gene_id, term_id, reason, label
    -- A gene of another species is named once, under its closest relation.
    QUALIFY reason NOT IN ('orthologue', 'homologue', 'family member')
        OR priority = min(priority) OVER (PARTITION BY taxon_id, gene_id, term_id, split_part(label, ' (', 1))
)
SELECT
    taxon_id, gene_id, term_id, priority,
    CASE reason WHEN 'similar gene' THEN 'like' WHEN 'shared paper' THEN 'cited with' ELSE reason END AS phrase,
    list({'label': label, 'source': source, 'paper_id': nullif(regexp_extract(source, 'PMID:\d+'), '')} ORDER BY rank)[
        :CASE WHEN reason IN ('implied by', 'similar gene') THEN 3 ELSE 2 END
    ] AS facts
FROM distinct_reason
GROUP BY taxon_id, gene_id, term_id, priority, reason
QUALIFY row_number() OVER (PARTITION BY taxon_id, gene_id, term_id ORDER BY priority) <= 3;

COMMENT ON MACRO TABLE internal.select_main_reasons IS
    'One row per row of the named table of suggestions and each of its three best kinds of reason, with the first facts.';

CREATE MACRO internal.summarise_reasons(suggestions) AS TABLE
WITH reason_text AS (
    SELECT *, phrase || ' ' || array_to_string([fact.label || coalesce(' in ' || fact.paper_id, '') FOR fact IN facts], ', ') AS text
    FROM internal.select_main_reasons(suggestions)
)
SELECT
    taxon_id, gene_id, term_id,
    coalesce(array_to_string(list(text ORDER BY priority) FILTER (text IS NOT NULL), '; '), 'weak signals only, such as frequency') AS reasons
FROM query_table(suggestions)
LEFT JOIN reason_text USING (taxon_id, gene_id, term_id)
GROUP BY ALL;

COMMENT ON MACRO TABLE internal.summarise_reasons IS 'One row per row of the named table of suggestions, with its three best kinds of reason as text.';
