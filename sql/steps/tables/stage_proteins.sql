-- Stages each record of the sequence set $sha256 as a gene.
INSERT INTO staged_gene BY NAME
SELECT
    taxon_id, sha256, internal.to_local_id(sequence_id) AS gene_id, symbol,
    -- The name is Ensembl's description:, NCBI's [protein=], or the text before the first field.
    coalesce(
        nullif(regexp_extract(description, '(?:\bdescription:|\[protein=)([^\[\]]*[^\[\] ])', 1), ''),
        nullif(regexp_replace(
            regexp_replace(description, '(^pep\b|^ORF\b|(^| )([\[#|]|\S*[=~]|[^\s:]+:\S)).*', ''),
            -- These would hide a tool's description.
            '(?i)^((hypothetical|uncharacteri[sz]ed|predicted|unnamed) )?protein( product| LOC\d+.*)?$', ''
        ), '')
    ) AS gene_name,
    -- TransDecoder appends .p1 to the id of the transcript.
    nullif(regexp_extract(sequence_id, '^(.+)\.p\d+$', 1), '') AS gene_synonyms,
    [] AS families,
    coalesce(
        internal.to_local_id(nullif(regexp_extract(description, '(?:^| )(?:gene[:=]|locus=)(\S+)', 1), '')),
        CASE WHEN symbol IS NULL THEN gene_id END
    ) AS parent_id
FROM history.sequence
JOIN history.sequence_set USING (sequence_set_id)
WHERE sha256 = $sha256;

INSERT INTO staged_file
SELECT DISTINCT taxon_id, '', NULL, $file, 'FASTA', sha256, 1, $dated::DATE FROM staged_gene WHERE sha256 = $sha256;
