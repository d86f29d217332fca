CREATE MACRO bare_id(text) AS regexp_replace(
    regexp_replace(text, '(?i)^(?:(?:NCBI_?Gene|GeneID|Entrez(?:Gene)?|local):|[^:]+:(\d*\D))', '\1'),
    '(?i)^(ENS[A-Z]+\d{11}|[NXWY][MPR]_\d+)\.\d+$|^(\d+)\.0$|^([OPQ]\d\w{3}\d|[A-Z]\d(?:[A-Z]\w\w\d){1,2})-\d+$',
    '\1\2\3'
);

COMMENT ON MACRO bare_id IS
    'An id without its database, version or isoform. A number keeps its database, unless that is Entrez: 7157, HGNC:11998, ENSG00000141510.';

CREATE MACRO internal.is_uniprot_accession(id) AS regexp_full_match(id, '[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2}');

COMMENT ON MACRO internal.is_uniprot_accession IS 'Whether a bare id has the syntax of a UniProtKB accession.';

CREATE MACRO internal.to_locus_key(id) AS CASE
    WHEN regexp_full_match(id, '\d+') THEN 'entrez:' || id
    WHEN regexp_full_match(id, 'ENS[A-Z]*G\d+') THEN 'ensembl:' || id
    WHEN regexp_full_match(id, '(?i)AT[1-5CM]G\d{5}|Y[A-P][LR]\d{3}[WC](-[A-Z])?') THEN 'tag:' || upper(id)
    WHEN regexp_full_match(id, 'FBgn\d+|WBGene\d+|S\d{9}|(ZDB|XB)-GENE-[\d-]+|(HGNC|MGI|RGD):\d+') THEN 'database:' || id
END;

COMMENT ON MACRO internal.to_locus_key IS 'A bare id as TYPE:ID if it identifies a locus; NULL for the id of a protein or transcript.';

CREATE MACRO internal.extract_locus_tags(text, taxon_id) AS CASE taxon_id
    WHEN 7227 THEN regexp_extract_all(text, '\bDmel_(CG\d+)\b', 1)
    WHEN 6239 THEN regexp_extract_all(text, '\b(?:CELE_)?([A-Z][A-Z\d]+\.\d+)\b', 1)
    WHEN 4896 THEN regexp_extract_all(upper(text), '\bSP[ABC]\w+\.\d+C?\b')
    WHEN 83333 THEN regexp_extract_all(text, '\bb\d{4}\b')
    ELSE regexp_extract_all(
        upper(text), '\b(?:AT[1-5CM]G\d{5}|Y[A-P][LR]\d{3}[WC](?:-[A-Z])?|OS\d\dG\d{7}|DDB_G\d{7})\b'
    )
END;

COMMENT ON MACRO internal.extract_locus_tags IS 'The locus tags, such as AT1G20630, Dmel_CG18076 or YBR088C, among the names of a gene.';

CREATE MACRO internal.infer_taxon_id(id) AS CASE regexp_extract(upper(id), '^(ENS[A-Z]*?)[GTP]\d{11}$', 1)
    WHEN 'ENS' THEN 9606
    WHEN 'ENSMUS' THEN 10090
    WHEN 'ENSRNO' THEN 10116
    WHEN 'ENSDAR' THEN 7955
    WHEN 'ENSGAL' THEN 9031
    WHEN 'ENSBTA' THEN 9913
    WHEN 'ENSSSC' THEN 9823
    WHEN 'ENSCAF' THEN 9615
    WHEN 'ENSXET' THEN 8364
    ELSE CASE regexp_extract(upper(id), '^(FBGN|WBGENE|HGNC:|MGI:|ZDB-GENE-|S00|AT)(?:[1-5CM]G)?\d[\d-]{3,}$', 1)
        WHEN 'FBGN' THEN 7227
        WHEN 'WBGENE' THEN 6239
        WHEN 'HGNC:' THEN 9606
        WHEN 'MGI:' THEN 10090
        WHEN 'ZDB-GENE-' THEN 7955
        WHEN 'S00' THEN 559292
        WHEN 'AT' THEN 3702
    END
END;

COMMENT ON MACRO internal.infer_taxon_id IS 'The species that the prefix of a bare Ensembl or model organism id denotes; NULL for other ids.';
