-- Builds the 17 GAF cells from the fields of another format.
CREATE OR REPLACE TEMP MACRO build_gaf_cells(
    gene_id, symbol, qualifier, term, reference, evidence, with_from, name, taxon,
    synonyms := NULL, type := NULL, date := NULL, assigned_by := NULL, extension := NULL, product := NULL
) AS [
    split_part(gene_id, ':', 1), substr(gene_id, strpos(gene_id, ':') + 1), symbol, qualifier, term, reference,
    evidence, with_from, NULL, name, synonyms, type, taxon, date, assigned_by, extension, product
];
