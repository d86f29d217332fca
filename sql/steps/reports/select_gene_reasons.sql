-- The reasons for each row of top_suggestion. A fact that names a gene gets the id or symbol, and the species, to link to.
WITH fact_row AS (
    SELECT term_id, priority, phrase, unnest(facts, recursive := true), generate_subscripts(facts, 1) AS position
    FROM internal.select_main_reasons('top_suggestion')
),
-- The label of another species' gene starts with that species.
fact_species AS (
    SELECT *, (SELECT max(species) FROM history.snapshot WHERE starts_with(label, species || ' ')) AS other_species
    FROM fact_row
),
linked_fact AS (
    SELECT
        *,
        CASE
            WHEN phrase = 'like' THEN source
            WHEN phrase NOT IN ('implied by', 'refines')
                THEN regexp_replace(label[coalesce(length(other_species) + 2, 1):], ' \(\d+% identical\)$', '')
        END AS gene_text
    FROM fact_species
),
reason AS (
    SELECT
        term_id, priority, phrase,
        list({
            'label': label, 'source': source, 'paper_id': paper_id, 'gene_text': gene_text,
            'species': coalesce(other_species, $species)
        } ORDER BY position) AS facts
    FROM linked_fact
    GROUP BY term_id, priority, phrase
)
SELECT term_id, list({'phrase': phrase, 'facts': facts} ORDER BY priority) AS reasons FROM reason GROUP BY term_id;
