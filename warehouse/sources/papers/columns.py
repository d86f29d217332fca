"""The column names of PubMed, Zotero, Scopus and Web of Science, reduced to lower-case letters."""

from gowh.warehouse.sources.table import map_columns_to_fields

COLUMNS = map_columns_to_fields(
    {
        "pmid": "pmid pmids pubmedid pubmed",
        "doi": "doi",
        "title": "title articletitle",
        "abstract": "abstract abstractnote abstracttext",
        "year": "year publicationyear pubyear",
        "journal": "journal journalbook publicationtitle sourcetitle",
        "authors": "authors author",
        "references": "references",
        "is_retracted": "retracted isretracted",
        "link": "url",
        "note": "extra",
    }
)
