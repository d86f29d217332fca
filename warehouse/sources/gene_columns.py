"""The header names that identify a gene column."""

from gowh.warehouse.sources.table import get_column_field, map_columns_to_fields

# The header names of each field. The first field that a header has is the gene column.
GENE_HEADERS_BY_FIELD = {
    "gene": "gene genes geneid geneids genelist geneproductid dbobjectid genestableid ensembl "
    "ensemblid ensemblgeneid entrez entrezid entrezgeneid locus locusid locustag",
    "product": "uniprot uniprotid accession entry protein proteinid transcript transcriptid "
    "query seqname contig feature featureid",
    "symbol": "symbol symbols genesymbol genesymbols hgncsymbol externalgenename",
    "gene_name": "genename genenames",
    "id": "id ids identifier x",
    "name": "name names",
}
GENE_COLUMNS = map_columns_to_fields(GENE_HEADERS_BY_FIELD)
# The human and the fly gene for iduronate 2-sulfatase.
HEADER_LIKE_SYMBOLS = ("IDS", "Ids")


def find_gene_column(names: list[str]) -> int | None:
    """Return the index of the preferred gene column in the header `names`, or None."""
    fields = [
        name not in HEADER_LIKE_SYMBOLS and get_column_field(name, GENE_COLUMNS) for name in names
    ]
    return next((fields.index(field) for field in GENE_HEADERS_BY_FIELD if field in fields), None)
