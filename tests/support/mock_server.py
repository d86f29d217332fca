"""A mock of the servers of GO, NCBI and UniProt, on the loopback interface."""

import gzip
import hashlib
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl

from tests.support.synthetic_corpus import build_article, build_pubmed_xml

ONTOLOGY_PATH = "/current/ontology/go-basic.obo"
HUMAN_PATH = "/current/annotations/gaf/HUMAN-uniprot.gaf.gz"
EFETCH_PATH = "/eutils/efetch.fcgi"
ESEARCH_PATH = "/eutils/esearch.fcgi"


class RecordedRequest(NamedTuple):
    method: str
    path: str
    form: dict
    status: int
    received_at: float


class MockResponse(NamedTuple):
    """`sent_byte_count` truncates the body without changing Content-Length."""

    status: int = 200
    body: bytes = b""
    headers: tuple = ()
    sent_byte_count: int | None = None


class MockServer(ThreadingHTTPServer):
    """Serves `files` and `abstracts`, after any responses that `faults` has queued for a path."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), MockRequestHandler)
        self.files, self.abstracts, self.faults, self.requests = {}, {}, defaultdict(list), []
        self.dois = {}  # By PMID.
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.settings = {
            "GOWH_GO_URL": f"{self.url}/current",
            "GOWH_GO_ARCHIVE_URL": f"{self.url}/archive",
            "GOWH_NCBI_GENE_URL": f"{self.url}/gene",
            "GOWH_UNIPROT_URL": f"{self.url}/uniprot",
            "GOWH_EUTILS_URL": f"{self.url}/eutils",
        }
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def put_file(self, path, text):
        self.files[path] = gzip.compress(text.encode()) if path.endswith(".gz") else text.encode()

    def publish_release(self, ontology, annotations):
        self.put_file(ONTOLOGY_PATH, ontology)
        self.put_file(HUMAN_PATH, annotations)

    def list_statuses(self, path):
        return [request.status for request in self.requests if request.path == path]


class MockRequestHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.server.files.get(self.path)
        etag = body is not None and f'"{hashlib.md5(body).hexdigest()}"'
        if not self.headers["user-agent"].startswith("go-warehouse/"):
            self.send_mock_response(MockResponse(403))
        elif not etag:
            self.send_mock_response(MockResponse(404))
        elif self.headers["if-none-match"] == etag:
            self.send_mock_response(MockResponse(304))
        else:
            self.send_mock_response(MockResponse(200, body, (("ETag", etag),)))

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
        if self.path == ESEARCH_PATH:
            ids = "".join(
                f"<Id>{pmid}</Id>"
                for pmid, doi in self.server.dois.items()
                if f'"{doi.lower()}"[doi]' in form["term"].split(" OR ")
            )
            body = f"<eSearchResult><IdList>{ids}</IdList></eSearchResult>"
            self.send_mock_response(MockResponse(200, body.encode()), form)
            return
        records = (
            build_article(
                pmid,
                f"<ELocationID EIdType='doi'>{self.server.dois.get(pmid, '')}</ELocationID>"
                f"<ArticleTitle>Paper</ArticleTitle><Abstract><AbstractText>{text}</AbstractText></Abstract>",
            )
            for pmid in map(int, form["id"].split(","))
            if (text := self.server.abstracts.get(pmid)) is not None
        )
        self.send_mock_response(MockResponse(200, build_pubmed_xml(*records).encode()), form)

    def send_mock_response(self, response, form=None):
        if self.server.faults[self.path]:
            response = self.server.faults[self.path].pop(0) or response
        request = RecordedRequest(self.command, self.path, form, response.status, time.monotonic())
        self.server.requests.append(request)
        self.send_response(response.status)
        for header in [*response.headers, ("Content-Length", len(response.body))]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(response.body[: response.sent_byte_count])

    def log_message(self, *_):
        pass
