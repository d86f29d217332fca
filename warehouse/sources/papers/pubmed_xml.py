"""Reads PubMed XML: efetch responses, baseline and update files, and book records."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from lxml import etree

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources.papers import xml_stream
from gowh.warehouse.sources.papers.record import RawRecord

RECORD_TAGS = ("PubmedArticle", "PubmedBookArticle", "MedlineCitation")
DELETION_TAGS = ("DeleteCitation", "DeleteDocument")

# Relative to a MedlineCitation or BookDocument. The paths are exact, as references have ids too.
_compile_xpath: Callable[[str], Callable[[Any], Any]] = partial(
    etree.XPath, smart_strings=False, regexp=False
)
FIELD_XPATHS = {
    "pmid": _compile_xpath("string(PMID)"),
    "doi": _compile_xpath(
        "string((Article/ELocationID[@EIdType='doi'][not(@ValidYN='N')]"
        "|(.|../PubmedData|../PubmedBookData)/ArticleIdList/ArticleId[@IdType='doi'])[text()])"
    ),
    # A chapter's title follows its book's, and a title in English precedes the original.
    "title": _compile_xpath(
        "string((Book/BookTitle|ArticleTitle)[last()]"
        "|(Article/ArticleTitle|Article/VernacularTitle)[node()])"
    ),
    "year": _compile_xpath(
        "string((Article/Journal/JournalIssue|Book)/PubDate/*[self::Year or self::MedlineDate])"
    ),
    "journal": _compile_xpath("string(Article/Journal/Title|Book/BookTitle)"),
    "is_retracted": _compile_xpath(
        "boolean(Article/PublicationTypeList/PublicationType[.='Retracted Publication']"
        "|CommentsCorrectionsList/CommentsCorrections[@RefType='RetractionIn'])"
    ),
    "references": _compile_xpath(
        "(.|../PubmedData)/ReferenceList/descendant::ArticleId[@IdType='pubmed']/text()"
        "|CommentsCorrectionsList/CommentsCorrections[@RefType='Cites']/PMID/text()"
    ),
    "retracted_pmids": _compile_xpath(
        "CommentsCorrectionsList/CommentsCorrections[@RefType='RetractionOf']/PMID/text()"
    ),
}
SECTION_XPATH = _compile_xpath("(.|Article)/Abstract/AbstractText")
AUTHOR_XPATH = _compile_xpath(
    "(.|Article|Book)/AuthorList[not(@Type='editors')]/Author[not(@ValidYN='N')]"
)


def read_pubmed_xml(path: Path) -> Iterator[RawRecord]:
    return xml_stream.map_records(_convert_element, path, {*RECORD_TAGS, *DELETION_TAGS, "ERROR"})


def _convert_element(element: Any) -> Iterator[RawRecord]:
    if element.tag == "ERROR":
        raise InvalidDataError(f"it contains an error from PubMed ({_extract_text(element)[:200]})")
    if element.tag in DELETION_TAGS:
        for pmid in element.iter("PMID"):
            yield RawRecord(pmid.sourceline, {"pmid": pmid.text, "is_deleted": True})
        return
    for citation in element.iter("MedlineCitation", "BookDocument"):
        values: dict[str, Any] = {field: xpath(citation) for field, xpath in FIELD_XPATHS.items()}
        values["abstract"] = " ".join(map(_format_section, SECTION_XPATH(citation)))
        values["authors"] = list(map(_format_author_name, AUTHOR_XPATH(citation)))
        yield RawRecord(element.sourceline, values)
        return
    yield RawRecord(element.sourceline, {}, "it has no MedlineCitation or BookDocument")


def _extract_text(element: Any) -> str:
    """Return the text of `element`, including that of inline markup such as italics and MathML."""
    return "".join(element.itertext()) if len(element) else element.text or ""


def _format_section(element: Any) -> str:
    label, text = element.get("Label"), _extract_text(element)
    return f"{label}: {text}" if label and label != "UNLABELLED" else text


def _format_author_name(author: Any) -> str:
    # The DTD puts the name first; ids and affiliations follow.
    parts = {part.tag: part.text for part in author[:3]}
    if "CollectiveName" in parts:
        return _extract_text(author.find("CollectiveName"))
    given_names = parts.get("ForeName") or parts.get("Initials")
    return (
        f"{parts.get('LastName') or ''}, {given_names}"
        if given_names
        else parts.get("LastName") or ""
    )
