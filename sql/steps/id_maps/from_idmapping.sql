-- Only the id types that identify one gene: a cluster, a structure or a pathway has many.
CREATE OR REPLACE TEMP TABLE parsed_id_entry AS
SELECT
    min(line) AS line,
    min(cell[3]) FILTER (cell[2] = 'NCBI_TaxID') AS taxon,
    arg_min(cell[3], line) FILTER (cell[2] = 'Gene_Name') AS symbol,
    ['UniProtKB:' || split_part(cell[1], '-', 1)] AS accession_ids,
    accession_ids || coalesce(list(if(cell[2] = 'RGD', 'RGD:' || cell[3], cell[3])) FILTER (regexp_full_match(
        cell[2],
        'UniProtKB-ID|GeneID|RefSeq.*|Ensembl.*|Gene_(OrderedLocus|ORF)Name|HGNC|MGI|RGD|SGD|FlyBase|WormBase'
        || '|ZFIN|Xenbase|TAIR|Araport|PomBase|dictyBase'
    )), []) AS ids,
    bool_and(len(cell) = 3) AS is_valid
FROM input_cell
GROUP BY split_part(cell[1], '-', 1);
