"""Times the web app on human predictions: python -m tests.benchmarks.web_pages DB"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import gowh
from gowh.cli.printing import print_rows
from gowh.warehouse.outputs.reports.papers import TABS as PAPER_TABS
from tests.benchmarks.commands import TEXT, start_web_app
from tests.benchmarks.outputs import ensure_predictions
from tests.benchmarks.timing import measure_median_seconds, time_call

CLIENT_COUNT = 20
TARGET_SECONDS = 0.5
GENE_LIST = "TP53 MDM2 ATM CHEK2 BRCA1 BRCA2 RAD51 CDKN1A BAX BBC3 ATR CHEK1"


def list_paper_paths(con):
    """Return the pages of the worklist's best paper, and of the paper with the most annotations."""
    queries = (
        "SELECT paper_id FROM worklist ORDER BY score DESC LIMIT 1",
        "SELECT mode(paper_id) FROM paper_annotation",
    )
    paper_ids = [paper_id for query in queries for (paper_id,) in con.execute(query).fetchall()]
    return [
        *(f"paper?id={paper_id}&tab={tab}" for paper_id in paper_ids for tab in PAPER_TABS),
        *(f"review/paper?id={paper_id}" for paper_id in paper_ids),
    ]


def list_paths(con):
    [(run_id,)] = con.execute("SELECT max(run_id) FROM run WHERE kind = 'predict'").fetchall()
    query = "SELECT previous, snapshot FROM snapshot_loss WHERE previous IS NOT NULL LIMIT 1"
    gene_tabs = "summary", "suggestions", "annotations", "graph", "history"
    term_tabs = "genes", "predictions", "relations", "history"
    return [
        *(f"gene?id=UniProtKB:P04637&species=human&tab={tab}" for tab in gene_tabs),
        *(f"term/GO:0006915?tab={tab}" for tab in term_tabs),
        *(f"search?q={text}" for text in ("apoptosis", "TP53 human", GENE_LIST)),
        *("term/GO:0008150", "overview", "runs", f"run/{run_id}", "", "enrich"),
        *list_paper_paths(con),
        *("review", "review?species=human&aspect=BP&worklist.page=20", "review/decisions"),
        *(f"diff?old={old}&new={new}" for old, new in con.execute(query).fetchall()),
    ]


def time_pages(db):
    """Print each page's first and repeated time, and that of concurrent clients.

    The client raises an error for any status from 400.
    """
    with gowh.connect(db) as con:
        paths = list_paths(con)
        query = "SELECT gene_id FROM gene WHERE species = 'human' ORDER BY row_count DESC LIMIT ?"
        gene_ids = con.execute(query, [CLIENT_COUNT]).fetchall()
    with start_web_app(db) as client, ThreadPoolExecutor(CLIENT_COUNT) as pool:
        forms = {
            "POST /": partial(client.post, "", data={"text": TEXT}),
            "POST /enrich": partial(client.post, "enrich", data={"genes": GENE_LIST}),
        }
        for send_request in partial(client.get, "gene?id=ALG6&species=human"), *forms.values():
            send_request()  # Imports modules, and builds the paper index.
        requests = {f"/{path}"[:60]: partial(client.get, path) for path in paths} | forms
        rows = [
            (name, time_call(send_request)[0], *measure_median_seconds(3, send_request))
            for name, send_request in requests.items()
        ]
        print_rows(
            ["page", "first_seconds", "warm_seconds", "meets_target"],
            [(*row, row[2] < TARGET_SECONDS) for row in rows],
        )

        def run_client(gene_id):
            client.get("gene", params={"id": gene_id, "species": "human"})
            return 1 + len([send_request() for send_request in requests.values()])

        seconds, counts = time_call(
            lambda: list(pool.map(run_client, *zip(*gene_ids, strict=True)))
        )
    print(f"{CLIENT_COUNT} clients: {sum(counts)} requests in {seconds:.1f} s, with no error.")


def benchmark_web(db, _files):
    """There is no peer, so it returns no rows."""
    time_pages(ensure_predictions(db))
    return ()


TASKS = (benchmark_web,)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", type=Path)
    time_pages(parser.parse_args().db)
