"""Times every command that needs no network, on four warehouses and through each interface."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import httpx

import gowh
from tests.benchmarks import corpus
from tests.benchmarks.tenfold import write_scaled_gaf
from tests.benchmarks.timing import (
    DATA_DIRECTORY,
    GOWH_EXECUTABLE,
    measure_median_seconds,
    measure_resources,
)

TEXT = "ATM phosphorylates p53 after DNA double-strand breaks, and arrests the cell cycle in G1."
ONTOLOGIES = [
    DATA_DIRECTORY / f"ontology/go_{date}.obo.gz" for date in ("2014-10-27", "2019-01-27")
]
PAPERS = DATA_DIRECTORY / "literature/publications.jsonl.gz"
QUERY = "SELECT aspect, count(DISTINCT gene_id) FROM gene_term GROUP BY ALL"
SPECIES = {"demo": "fly", "human": "human", "Arabidopsis": "arabidopsis"}
# A slower job is timed through the CLI only, as the interface's overhead is then negligible.
MAX_REPEATED_SECONDS = 8


def benchmark_commands(db, files):
    """Print a table of times. Most of these jobs have no peer, so it returns no rows."""
    cells = {}
    for name in [*SPECIES, "ten times human"]:
        directory = db.with_name(name)
        directory.mkdir()
        for command, cell in _time_commands(directory, _prepare_inputs(name, directory, files)):
            cells.setdefault(command, {})[name] = cell
            print(name, command, cell, file=sys.stderr)
        shutil.rmtree(directory)
    names = list(cells["load"])
    print(f"| command | {' | '.join(names)} |\n{'|---' * (len(names) + 1)}|")
    for command, row in cells.items():
        print(f"| `{command}` | {' | '.join(row.get(name, '') for name in names)} |")
    return ()


def _prepare_inputs(name, directory, files):
    if name in SPECIES:
        annotations = sorted(DATA_DIRECTORY.glob(f"annotations/goa_{SPECIES[name]}_*"))
        return [*ONTOLOGIES, *annotations, *([] if name == "demo" else [PAPERS])]
    gaf_path, papers_path = directory / "genes.gaf", directory / "papers.jsonl"
    write_scaled_gaf(files[1], gaf_path, copy_count=12)
    records = corpus.generate_papers(DATA_DIRECTORY / "literature", corpus.KB_SIZE)
    # The papers get the PMIDs that the rows cite, so that they count as curated.
    cited_pmids = re.findall(r"\tPMID:(\d+)\t(?:EXP|IDA|IPI|IMP|IGI|IEP)\t", gaf_path.read_text())
    pmids = [pmid for pmid in dict.fromkeys(cited_pmids) if len(pmid) < 10]
    papers_path.write_text(
        "\n".join(
            json.dumps(record | {"pmid": pmid})
            for record, pmid in zip(records, pmids, strict=False)
        )
    )
    return [files[0], gaf_path, papers_path]


def _time_commands(directory, inputs):
    db = directory / "gowh.duckdb"

    def time_command(name, *arguments, api=None, web=None):
        seconds, peak_gigabytes = measure_resources(GOWH_EXECUTABLE, "--db", db, *arguments)
        calls = [partial(api, db=db) if api and seconds < MAX_REPEATED_SECONDS else None, web]
        times = [
            seconds,
            *(call and measure_median_seconds(3 if seconds < 4 else 1, call)[0] for call in calls),
        ]
        formatted_times = " / ".join(
            f"{time:.2g}" if time < 10 else f"{time:.0f}" for time in times if time
        )
        return name, f"{formatted_times} ({peak_gigabytes:.1f})"

    def time_interfaces(name, function, *arguments, web=None, **options):
        """Time the command and the API function with the same arguments."""
        flags = [
            f"--{flag}" if value is True else f"--{flag}={value}" for flag, value in options.items()
        ]
        cli_arguments = [*function.__name__.split("_"), *map(str, arguments), *flags]
        return time_command(
            name, *cli_arguments, api=partial(function, *arguments, **options), web=web
        )

    yield time_command("load", "load", *inputs)
    yield time_command("predict", "predict")
    snapshots = gowh.sql("SELECT name FROM snapshot ORDER BY taken_on", db=db).name.tolist()
    symbols = gowh.sql("SELECT symbol FROM gene ORDER BY row_count DESC, symbol", db=db).symbol
    gene, gene_list = symbols[20], directory / "listed.txt"
    gene_list.write_text("\n".join(symbols[:5000].sample(200, random_state=0)))
    yield time_command("suggest, training first", "suggest", "--text", TEXT)
    with start_web_app(db) as client:
        create_page_request = partial(partial, client.get)
        yield time_interfaces(
            "suggest --text",
            gowh.suggest,
            text=TEXT,
            web=partial(client.post, "", data={"text": TEXT}),
        )
        yield time_interfaces(
            "gene", gowh.gene, gene, web=partial(client.get, "gene", params={"id": gene})
        )
        yield time_interfaces("status", gowh.status, web=create_page_request("runs"))
        yield time_interfaces("review", gowh.review, web=create_page_request("review"))
    yield time_interfaces("sql", gowh.sql, QUERY)
    yield time_interfaces("enrich", gowh.enrich, gene_list)
    yield time_interfaces("similar GENE", gowh.similar, gene)
    yield time_interfaces("similar --genes", gowh.similar, genes=gene_list)
    yield time_interfaces(
        "report --gene", gowh.report, gene=gene, output=directory / "gene.html", force=True
    )
    yield time_interfaces(
        "export gene_suggestion", gowh.export, "gene_suggestion", directory / "s.csv", force=True
    )
    yield time_interfaces("load --table", gowh.load, gene_list, table="listed", force=True)
    yield time_interfaces("pin", gowh.pin, snapshots[-1], "go-2019-01-27")
    yield time_interfaces("use", gowh.use, snapshots[-1].split("-")[0], "UniProtKB")
    single_task_options = {"method": "drw-knn", "aspect": "CC", "missing": 3, "repeats": 1}
    if len(snapshots) > 1:
        yield time_interfaces("diff", gowh.diff, *snapshots)
        yield time_command("backtest", "backtest", *snapshots)
        naive_run = gowh.predict(snapshot=snapshots[0], method="naive", db=db)
        gowh.export(naive_run, directory / "naive.cafa", db=db)
        yield time_interfaces("score", gowh.score, directory / "naive.cafa")
        yield time_interfaces(
            "benchmark genes, one cell", gowh.benchmark_genes, **single_task_options
        )
    if PAPERS in inputs:
        yield time_interfaces("tune", gowh.tune)
        yield time_interfaces(
            "benchmark papers, gota", gowh.benchmark_papers, method="gota", experiment="hash"
        )
    yield time_interfaces("prune", gowh.prune, keep=1)
    yield time_command("remove", "remove", snapshots[0])


@contextmanager
def start_web_app(db):
    command = [GOWH_EXECUTABLE, "--db", db, "web", "--port", "0"]
    hooks = {"response": [lambda response: response.is_redirect or response.raise_for_status()]}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+/", server.stderr.readline())[0]
            yield httpx.Client(
                base_url=url, trust_env=False, timeout=600, event_hooks=hooks, follow_redirects=True
            )
        finally:
            server.terminate()


TASKS = (benchmark_commands,)
