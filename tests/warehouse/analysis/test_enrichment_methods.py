"""Ranked tests, elim, several lists, representatives and figures, on the bundled fly data."""

import gzip
import random

import numpy as np
import pytest
from pandas import Series, read_csv
from scipy.stats import false_discovery_control, hypergeom

import gowh
from tests.support.reference_implementations import compute_elim_p_values, compute_enrichment_score

NUCLEOLUS, RIBOSOME = "GO:0005730", "GO:0005840"
SETS_QUERY = "SELECT term_id, list(gene_id) FROM locus_term WHERE aspect = 'CC' GROUP BY ALL"


@pytest.fixture(scope="module")
def fly_warehouse(create_warehouse, bundled_files):
    warehouse = create_warehouse()
    names = "go_2019-01-27.obo", "goa_fly_2019-01.gaf"
    gowh.load([bundled_files[name] for name in names], db=warehouse.db)
    warehouse.sets = {term_id: set(genes) for term_id, genes in warehouse.fetch_rows(SETS_QUERY)}
    warehouse.genes = sorted(set().union(*warehouse.sets.values()))
    warehouse.enrich = lambda genes, **options: gowh.enrich(
        genes, db=warehouse.db, **{"aspect": "CC"} | options
    )
    return warehouse


def sample_list(fly_warehouse, term_id, seed=0):
    rng = random.Random(seed)
    return sorted(
        {
            *rng.sample(sorted(fly_warehouse.sets[term_id]), 40),
            *rng.sample(fly_warehouse.genes, 100),
        }
    )


@pytest.fixture(scope="module")
def shifted_ranking(fly_warehouse):
    """The nucleolus is shifted up and the ribosome down, by less than a threshold would find."""
    scores = Series(
        np.random.default_rng(0).normal(size=len(fly_warehouse.genes)), fly_warehouse.genes
    )
    scores[sorted(fly_warehouse.sets[NUCLEOLUS])] += 0.9
    scores[sorted(fly_warehouse.sets[RIBOSOME])] -= 0.7
    return scores


def test_ranked_test_finds_the_shifted_terms(fly_warehouse, shifted_ranking):
    terms = fly_warehouse.enrich(shifted_ranking).set_index("term_id")
    assert terms.background_count.agg(["min", "max"]).between(10, 500).all()
    assert terms.loc[[NUCLEOLUS, RIBOSOME], "p_value"].max() < 1e-10
    assert terms.normalised_score[NUCLEOLUS] > 2 > -2 > terms.normalised_score[RIBOSOME]
    assert terms.fdr.tolist() == pytest.approx(false_discovery_control(terms.p_value.tolist()))
    ordered = shifted_ranking.sort_values(ascending=False)
    for term_id, score in terms.enrichment_score.items():
        positions = np.flatnonzero(ordered.index.isin(fly_warehouse.sets[term_id]))
        assert score == pytest.approx(compute_enrichment_score(ordered.to_numpy(), positions))
    lowest_gene = shifted_ranking[sorted(fly_warehouse.sets[RIBOSOME])].idxmin()
    [symbol] = fly_warehouse.fetch_column("SELECT symbol FROM gene WHERE gene_id = ?", lowest_gene)
    assert terms.leading_edge[RIBOSOME].startswith(f"{symbol}, ")


def test_ties_and_duplicates_do_not_depend_on_row_order(fly_warehouse, shifted_ranking):
    tied = shifted_ranking.round().iloc[[*range(len(shifted_ranking)), 0, 1]] + (
        [0.0] * len(shifted_ranking) + [1, 2]
    )
    expected = fly_warehouse.enrich(tied)
    assert fly_warehouse.enrich(tied.iloc[::-1]).equals(expected)
    assert not fly_warehouse.enrich(tied, seed=1).equals(expected)


def test_elim_equals_the_plain_implementation(fly_warehouse):
    study = sample_list(fly_warehouse, RIBOSOME)
    query = "SELECT term_id, list(ancestor_id) FROM term_ancestor WHERE distance > 0 GROUP BY ALL"
    ancestors = dict.fromkeys(fly_warehouse.sets, ()) | dict(fly_warehouse.fetch_rows(query))
    expected = compute_elim_p_values(fly_warehouse.sets, ancestors, set(study), fly_warehouse.genes)
    terms = fly_warehouse.enrich(study, method="elim").set_index("term_id")
    assert terms.p_value.to_dict() == pytest.approx(
        {t: expected[t] for t in terms.index}, rel=1e-8, abs=0
    )
    fdrs = dict(zip(expected, false_discovery_control(list(expected.values())), strict=True))
    assert terms.fdr.to_dict() == pytest.approx({t: fdrs[t] for t in terms.index}, rel=1e-8, abs=0)
    assert (terms.fdr <= 0.05).sum() * 2 < (fly_warehouse.enrich(study).fdr <= 0.05).sum()


@pytest.mark.parametrize("method", ["fisher", "elim"])
def test_random_lists_have_conservative_p_values(fly_warehouse, method):
    lists = {index: random.Random(index).sample(fly_warehouse.genes, 200) for index in range(60)}
    terms = fly_warehouse.enrich(lists, method=method)
    for level in 0.001, 0.01, 0.05:
        assert (terms.p_value <= level).sum() <= level * len(fly_warehouse.sets) * len(lists)
    assert terms.query("fdr <= 0.05").list_name.nunique() <= 6


def test_sizes_apply_before_the_fdr(fly_warehouse):
    study = set(sample_list(fly_warehouse, NUCLEOLUS))
    sets = {
        term_id: genes for term_id, genes in fly_warehouse.sets.items() if 10 <= len(genes) <= 300
    }
    p_values = [
        hypergeom.sf(len(genes & study) - 1, len(fly_warehouse.genes), len(genes), len(study))
        for genes in sets.values()
    ]
    expected = dict(zip(sets, false_discovery_control(p_values), strict=True))
    actual = (
        fly_warehouse.enrich(study, min_size=10, max_size=300).set_index("term_id").fdr.to_dict()
    )
    assert actual == pytest.approx(
        {t: expected[t] for t in sets if sets[t] & study}, rel=1e-8, abs=0
    )


def test_several_lists_equal_single_ones_in_python_and_sql(fly_warehouse):
    lists = {
        "b": [*sample_list(fly_warehouse, RIBOSOME), "absent"],
        "a": sample_list(fly_warehouse, NUCLEOLUS),
    }
    terms = fly_warehouse.enrich(lists)
    assert terms.list_name.unique().tolist() == ["b", "a"]
    entries = [(name, gene) for name, genes in lists.items() for gene in genes]
    query = "SELECT term_id, fdr, unmatched_count FROM enrich_lists(?) "
    query += "WHERE list_name = ? AND aspect = 'CC'"
    for name, genes in lists.items():
        expected = fly_warehouse.enrich(genes).drop(columns="list_name")
        actual = terms[terms.list_name == name].drop(columns="list_name")
        assert actual.values.tolist() == expected.values.tolist()
        rows = expected[["term_id", "fdr", "unmatched_count"]].itertuples(index=False, name=None)
        assert fly_warehouse.fetch_rows(query, entries, name) == list(rows)


def test_representatives_explain_their_terms_and_are_what_the_table_shows(fly_warehouse):
    study = sample_list(fly_warehouse, RIBOSOME)
    terms = fly_warehouse.enrich(study, fdr=0.05).set_index("term_id")
    for term in terms.itertuples():
        representative = terms.loc[term.representative_term_id]
        shared = (
            fly_warehouse.sets[term.Index]
            & fly_warehouse.sets[term.representative_term_id]
            & set(study)
        )
        assert 2 * len(shared) > term.study_count
        assert representative.p_value <= term.p_value
    counts = terms.representative_term_id.value_counts()
    assert terms.query("represented_count > 0").represented_count.to_dict() == counts.to_dict()
    assert 3 * len(counts) <= len(terms)
    arguments = (
        "enrich",
        fly_warehouse.write_file("\n".join(study)),
        "--aspect",
        "CC",
        "--fdr",
        0.05,
    )
    assert len(fly_warehouse.run_cli(*arguments).stdout.splitlines()) == 2 + len(counts)
    assert len(fly_warehouse.run_cli(*arguments, "--format", "csv").stdout.splitlines()) == 1 + len(
        terms
    )


@pytest.mark.parametrize("has_symbols", [False, True])
def test_gene_sets_of_a_gmt_file_give_the_results_of_go(
    fly_warehouse, shifted_ranking, tmp_path, has_symbols
):
    member = "symbol" if has_symbols else "gene_id"
    unique_genes = "gene_id IN (SELECT gene_id FROM match_genes((SELECT list(symbol) FROM gene)))"
    background = fly_warehouse.fetch_column(f"SELECT gene_id FROM gene WHERE {unique_genes}")
    rows = fly_warehouse.fetch_rows(SETS_QUERY.replace("list(gene_id)", f"list({member})"))
    path = tmp_path / "sets.gmt"
    path.write_text("".join("\t".join([name, "na", *members]) + "\n" for name, members in rows))
    for genes, options in (
        (sample_list(fly_warehouse, RIBOSOME), {"background": background}),
        (shifted_ranking[shifted_ranking.index.isin(background)], {}),
    ):
        expected, actual = (
            fly_warehouse.enrich(genes, gene_sets=sets, **options) for sets in (None, path)
        )
        assert actual[["term_id", "fdr"]].equals(expected[["term_id", "fdr"]])


def test_fgsea_example_gives_its_stored_results(fly_warehouse, real_data_directory):
    directory = real_data_directory / "tool_outputs"
    gmt_path = directory / "fgsea_mouse.reactome.gmt.gz"
    terms = fly_warehouse.enrich(
        directory / "fgsea_naive.vs.th1.rnk.gz", gene_sets=gmt_path, min_size=15
    )
    with gzip.open(gmt_path, "rt") as lines:
        names = {int(line.split("\t")[1]): line.split("\t")[0] for line in lines}
    expected = read_csv(directory / "fgsea_res.tsv.gz", sep="\t")
    assert len(terms) == len(expected)
    actual = terms.set_index("term_id").loc[expected.pathway.map(names)].reset_index()
    assert actual.enrichment_score.tolist() == pytest.approx(expected.ES.tolist(), abs=1e-6)
    assert actual.normalised_score.tolist() == pytest.approx(expected.NES.tolist(), rel=0.03)
    # fgsea's permutations do not resolve the smallest P-values.
    is_resolved = expected.nMoreExtreme >= 10
    assert np.abs(np.log2(actual.p_value / expected.pval)[is_resolved]).max() < 1.5
    assert actual.p_value[~is_resolved].max() < 1e-3


@pytest.mark.parametrize(
    ("name", "signature"), [("a.svg", b"<?xml"), ("a.PDF", b"%PDF"), ("a.png", b"\x89PNG")]
)
def test_plot_is_written_once_unless_forced(fly_warehouse, tmp_path, name, signature):
    study, path = sample_list(fly_warehouse, RIBOSOME), tmp_path / name
    fly_warehouse.enrich(study, plot=path)
    content = path.read_bytes()
    assert content.startswith(signature)
    with pytest.raises(gowh.GowhError, match="--force"):
        fly_warehouse.enrich(study, plot=path)
    fly_warehouse.enrich(study, plot=path, force=True)
    assert path.read_bytes() == content


def test_figures_and_report_show_the_results_and_keep_text_as_text(
    fly_warehouse, shifted_ranking, tmp_path
):
    lists = {
        "<b>$x^$": [*sample_list(fly_warehouse, RIBOSOME), "<script>"],
        "b": sample_list(fly_warehouse, NUCLEOLUS),
    }
    fly_warehouse.enrich(lists, plot=tmp_path / "lists.svg", report=tmp_path / "lists.html")
    figure, report = ((tmp_path / name).read_text() for name in ("lists.svg", "lists.html"))
    assert ">nucleolus" in figure
    assert "&lt;b&gt;$x^$" in figure
    for text in (
        "&lt;script&gt;",
        "go-2019-01-27",
        f"{len(fly_warehouse.genes):,} genes",
        "Fisher",
        "<svg",
    ):
        assert text in report
    assert "<script>" not in report
    assert "<b>" not in report
    fly_warehouse.enrich(
        shifted_ranking,
        plot=tmp_path / "sum.svg",
        plot_term="Nucleolus",
        report=tmp_path / "r.html",
    )
    assert "Running sum" in (tmp_path / "sum.svg").read_text()
    assert (tmp_path / "r.html").read_text().count("<svg") == 2
    with pytest.raises(gowh.GowhError, match="nor the name of a tested term"):
        fly_warehouse.enrich(shifted_ranking, plot=tmp_path / "other.svg", plot_term="nucleus")
