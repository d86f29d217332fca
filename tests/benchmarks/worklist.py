"""Measures the worklist on held-out papers: python -m tests.benchmarks.worklist DIRECTORY."""

import argparse
from pathlib import Path

import pandas as pd

import gowh
from gowh.warehouse.reviews.settings import ReviewSettings
from gowh.warehouse.reviews.worklist import fetch_worklist
from tests.benchmarks.held_out_papers import (
    CURATED_ROWS_QUERY,
    build_held_out_warehouse,
    ensure_complete_warehouse,
    find_part,
)
from tests.benchmarks.timing import measure_median_seconds, time_call

FIRST_ROW_COUNT = 200


def load_curated_rows(directory, year, seed):
    rows = gowh.sql(CURATED_ROWS_QUERY, db=ensure_complete_warehouse(directory, year))
    return rows.assign(part=[find_part(paper_id, seed) for paper_id in rows.paper_id])


def contains_rows(rows, other_rows, *columns):
    """Return whether each of `rows` equals one of `other_rows` in `columns`."""
    return pd.MultiIndex.from_frame(rows[[*columns]]).isin(
        pd.MultiIndex.from_frame(other_rows[[*columns]])
    )


def label_worklist(db, truth):
    """Return the default worklist, with whether `truth` has each row, its gene and its species."""
    rows = gowh.sql(
        "FROM worklist JOIN (SELECT taxon_id, species FROM snapshot WHERE is_present) "
        "USING (taxon_id) ORDER BY score DESC, paper_id, gene_id, term_id",
        db=db,
    )
    key = "paper_id", "gene_id", "term_id"
    return rows.assign(
        useful=contains_rows(rows, truth, *key),
        right_gene=contains_rows(rows, truth, "paper_id", "gene_id"),
        wrong_species=~contains_rows(rows, truth, "paper_id", "species"),
        right_evidence=contains_rows(rows, truth, *key, "evidence"),
    )


def print_quality(rows):
    for species, species_rows in rows.groupby("species"):
        useful_rows = species_rows[species_rows.useful]
        for row_count in FIRST_ROW_COUNT, 5 * FIRST_ROW_COUNT:
            means = species_rows.head(row_count)[["useful", "score", "right_gene", "wrong_species"]]
            print(species, f"first {row_count}:", means.mean().round(3).to_dict())
        first_rows = species_rows[~species_rows.wrong_species].drop_duplicates("paper_id")
        print(
            f"{species}: {len(species_rows):,} rows, {len(useful_rows):,} useful;",
            f"a paper's first row is useful in {first_rows.useful.mean():.3f};",
            f"the evidence code is right in {useful_rows.right_evidence.mean():.3f} of useful rows",
        )


def print_species_quality(db, truth):
    rows = gowh.sql("FROM likely_species WHERE NOT is_curated AND rank = 1", db=db)
    loaded_names = gowh.sql("SELECT species FROM snapshot", db=db).species
    is_loaded = rows.paper_id.isin(truth.paper_id[truth.species.isin(loaded_names)])
    is_right = contains_rows(rows, truth, "paper_id", "species") | (
        ~is_loaded & rows.taxon_id.isna()
    )
    print(
        "likeliest species right:",
        is_right.groupby(is_loaded.rename("loaded"))
        .agg(["mean", "size"])
        .round(3)
        .to_dict("index"),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="for the warehouses, which are reused")
    parser.add_argument("--part", choices=("validation", "test"), default="test")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--year", type=int, choices=(2019, 2026), default=2019)
    parser.add_argument("--species", nargs="+", default=["human", "arabidopsis"])
    parser.add_argument(
        "--future", action="store_true", help="hide nothing; score the papers curated by 2026"
    )
    arguments = parser.parse_args()
    directory, year, part, seed = (
        arguments.directory,
        arguments.year,
        arguments.part,
        arguments.seed,
    )
    truth = load_curated_rows(directory, year, seed)
    # A validation warehouse lacks the test papers' rows too.
    hidden_ids = set(truth.paper_id[truth.part.isin([part, "test"])])
    if arguments.future:
        later_rows = load_curated_rows(directory, 2026, seed)
        truth, hidden_ids = later_rows[~later_rows.paper_id.isin(truth.paper_id)], set()
    else:
        truth = truth[truth.part == part]
    name = "-".join(
        map(str, [year, "future" if arguments.future else part, seed, *arguments.species])
    )
    if not (db := directory / f"{name}.duckdb").exists():
        build_held_out_warehouse(db, year, arguments.species, hidden_ids)
    seconds, _ = time_call(lambda: gowh.suggest(pmid=sorted(set(truth.paper_id)), db=db))
    print(f"gowh suggest: {seconds:.0f} s, with any training.")
    print(
        f"{truth.paper_id.nunique():,} new papers;",
        gowh.sql("SELECT count(*) FROM knowledge_base", db=db).iloc[0, 0],
        "curated.",
    )
    print_quality(label_worklist(db, truth))
    print_species_quality(db, truth)
    [seconds] = measure_median_seconds(9, lambda: fetch_worklist(db, ReviewSettings()))
    print(f"A page of the worklist: {seconds:.3f} s.")


if __name__ == "__main__":
    main()
