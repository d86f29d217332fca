-- Returns the files of the newest table snapshot of $taxon_id that is not after $date, except those that are staged again.
-- new_file is a staged file that is another version of it: of the same format, and with over half of the content of the smaller.
-- The content is the genes of a FASTA file or a table with a stated date, and else their terms and families.
CREATE OR REPLACE TEMP TABLE earlier_file AS
FROM history.snapshot_file
WHERE snapshot_id = (
    SELECT arg_max(snapshot_id, (taken_on, snapshot_id)) FROM history.snapshot
    WHERE taxon_id = $taxon_id AND id_space = 'table' AND NOT is_held AND coalesce(taken_on <= $date::DATE, true)
);

WITH file_fact AS (
    SELECT DISTINCT is_staged, sha256, file, format, gene_id, if(is_by_gene, '', fact) AS fact
    FROM (
        SELECT false AS is_staged, sha256, file, format, gene_id, fact
        FROM (
            SELECT snapshot_id, source_file, gene_id, unnest(families || ['']) AS fact FROM history.listed_gene SEMI JOIN earlier_file USING (snapshot_id)
            UNION ALL
            SELECT snapshot_id, source_file, gene_id, written_term_id FROM history.annotation SEMI JOIN earlier_file USING (snapshot_id)
        )
        JOIN earlier_file ON file = coalesce(source_file, file)
        UNION ALL
        SELECT true, sha256, file, format, gene_id, fact
        FROM (
            SELECT taxon_id, sha256, gene_id, unnest(families || ['']) AS fact FROM staged_gene
            UNION ALL
            SELECT taxon_id, sha256, gene_id, written_term_id FROM staged_annotation
        )
        JOIN staged_file USING (taxon_id, sha256)
        WHERE taxon_id = $taxon_id AND EXISTS (FROM earlier_file)
    ), LATERAL (SELECT format = 'FASTA' OR $date::DATE IS NOT NULL AS is_by_gene)
    WHERE is_by_gene OR fact != ''
),
counted_fact AS (
    SELECT *, count(*) OVER (PARTITION BY is_staged, sha256) AS fact_count FROM file_fact
),
file_version AS (
    SELECT earlier.sha256, staged.file AS new_file, staged.sha256 AS new_sha256
    FROM (FROM counted_fact WHERE NOT is_staged) AS earlier
    JOIN (FROM counted_fact WHERE is_staged) AS staged USING (format, gene_id, fact)
    GROUP BY earlier.sha256, new_file, new_sha256, earlier.fact_count, staged.fact_count
    HAVING 2 * count(*) > least(earlier.fact_count, staged.fact_count)
)
SELECT
    file, format, min(new_file) AS new_file,
    -- A gene finder gives the same ids to other proteins in each run.
    coalesce(max(changed_fraction) > 0.2, false) AS has_other_proteins
FROM earlier_file
LEFT JOIN file_version USING (sha256)
LEFT JOIN (
    SELECT old_set.sha256, new_set.sha256 AS new_sha256, avg((old.residues != new.residues)::INTEGER) AS changed_fraction
    FROM history.sequence AS old
    JOIN history.sequence_set AS old_set USING (sequence_set_id)
    JOIN history.sequence AS new ON new.sequence_id = old.sequence_id
    JOIN history.sequence_set AS new_set ON new_set.sequence_set_id = new.sequence_set_id
    WHERE old_set.sha256 IN (SELECT sha256 FROM earlier_file) AND new_set.sha256 IN (SELECT sha256 FROM staged_file)
    GROUP BY ALL
) USING (sha256, new_sha256)
WHERE sha256 NOT IN (SELECT sha256 FROM staged_file)
GROUP BY file, format
ORDER BY file;
