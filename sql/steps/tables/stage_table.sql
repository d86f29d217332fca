-- Stages `parsed_row` and `parsed_gene`, restricted to $taxa if it is not empty. Returns the number of species.
CREATE OR REPLACE TEMP TABLE written_taxon AS
SELECT written_taxon_id, coalesce(species.taxon_id, written_taxon_id) AS taxon_id
FROM (SELECT DISTINCT written_taxon_id FROM parsed_gene)
LEFT JOIN species ON list_contains(species.other_taxon_ids, written_taxon_id)
WHERE len($taxa::INTEGER[]) = 0 OR list_contains($taxa::INTEGER[], written_taxon_id);

INSERT INTO staged_annotation BY NAME
SELECT $sha256 AS sha256, * EXCLUDE (width, id_space, problem)
FROM parsed_row
JOIN written_taxon USING (written_taxon_id)
WHERE problem IS NULL;

INSERT INTO staged_gene BY NAME
SELECT
    taxon_id, $sha256 AS sha256, gene_id,
    arg_min(COLUMNS(['symbol', 'gene_name', 'gene_synonyms', 'parent_id']), line),
    list_sort(list_distinct(flatten(list(families)))) AS families
FROM parsed_gene
JOIN written_taxon USING (written_taxon_id)
GROUP BY taxon_id, gene_id;

INSERT INTO staged_file
SELECT taxon_id, $header, $release_date::DATE, $file, $format, $sha256, count(*) OVER (), $dated
FROM (SELECT DISTINCT taxon_id FROM written_taxon);

DROP TABLE parsed_gene;

SELECT count(DISTINCT taxon_id) FROM written_taxon;
