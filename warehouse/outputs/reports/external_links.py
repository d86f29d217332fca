"""Maps the ids of genes and references to the pages of their databases."""

import re
from typing import NamedTuple
from urllib.parse import quote

# The pattern of an id, its database, and the URL of the pattern's group.
DATABASES = (
    (r"PMID:(\d+)", "PubMed", "https://pubmed.ncbi.nlm.nih.gov/{}/"),
    (r"DOI:(10\..+)", "DOI", "https://doi.org/{}"),
    (r"GO_REF:(\d+)", "GO", "https://geneontology.org/GO_REF/{}"),
    (r"Reactome:(R-[\w-]+)", "Reactome", "https://reactome.org/content/detail/{}"),
    (r"UniProtKB:([\w-]+)", "UniProt", "https://www.uniprot.org/uniprotkb/{}/entry"),
    (r"InterPro:(IPR\d+)", "InterPro", "https://www.ebi.ac.uk/interpro/entry/InterPro/{}/"),
    (r"(?:AGI_LocusCode:)?(AT\wG\d{5})", "TAIR", "https://www.arabidopsis.org/locus?name={}"),
    (r"(?:FB:)?(FBgn\d+)", "FlyBase", "https://flybase.org/reports/{}"),
    (r"(?:SGD:)?(S\d{9})", "SGD", "https://www.yeastgenome.org/locus/{}"),
    (r"(?:MGI:)?(MGI:\d+)", "MGI", "https://www.informatics.jax.org/marker/{}"),
    (r"(?:ZFIN:)?(ZDB-GENE-[\d-]+)", "ZFIN", "https://zfin.org/{}"),
    (r"EcoCyc:(.+)", "EcoCyc", "https://ecocyc.org/gene?orgid=ECOLI&id={}"),
    (r"RNAcentral:(URS\w+)", "RNAcentral", "https://rnacentral.org/rna/{}"),
    (
        r"ComplexPortal:(CPX-\d+)",
        "Complex Portal",
        "https://www.ebi.ac.uk/complexportal/complex/{}",
    ),
    (r"(?:NCBIGene:)?(\d+)", "NCBI Gene", "https://www.ncbi.nlm.nih.gov/gene/{}"),
    (r"(ENS[A-Z]*G\d+)", "Ensembl", "https://www.ensembl.org/id/{}"),
    (r"(HGNC:\d+)", "HGNC", "https://www.genenames.org/data/gene-symbol-report/#!/hgnc_id/{}"),
    (r"MIM:(\d+)", "OMIM", "https://omim.org/entry/{}"),
)


class ExternalLink(NamedTuple):
    database: str
    url: str


def find_external_link(identifier: str) -> ExternalLink | None:
    for pattern, database, url in DATABASES:
        if match := re.fullmatch(pattern, identifier):
            return ExternalLink(database, url.format(quote(match[1], safe="/:")))
    return None
