"""Dense reference implementations of the gene methods, as defined in docs/methods.md."""

import numpy as np
from scipy.linalg import inv
from scipy.stats import hypergeom


def compute_closure(parents):
    """Return True at [t, a] if a is t or an ancestor of t. Parents must have the lower index."""
    ancestors = np.eye(len(parents), dtype=bool)
    for term, row in enumerate(parents):
        ancestors[term] |= ancestors[row].any(axis=0)
    return ancestors


def compute_structural_ic(ancestors):
    return 1 - np.log(ancestors.sum(axis=0)) / np.log(max(len(ancestors), 2))


def compute_lin(ancestors, ic):
    common_ic = np.zeros(ancestors.shape)
    for ancestor in np.argsort(ic):
        descendants = np.flatnonzero(ancestors[:, ancestor])
        common_ic[np.ix_(descendants, descendants)] = ic[ancestor]
    ic_sums = np.add.outer(ic, ic)
    similarity = np.divide(2 * common_ic, ic_sums, out=common_ic, where=ic_sums > 0)
    np.fill_diagonal(similarity, 1)
    return similarity


def compute_dense_similarity(known, term_similarity):
    best_matches = np.array([term_similarity[terms].max(axis=0, initial=0) for terms in known])
    match_sums = known @ best_matches.T
    term_counts = known.sum(axis=1)
    return (match_sums + match_sums.T) / np.maximum(np.add.outer(term_counts, term_counts), 1)


def compute_walk(parents, ic, eta):
    transitions = np.divide(1, np.add.outer(ic, ic), out=np.zeros(parents.shape), where=parents.T)
    row_sums = transitions.sum(axis=1, keepdims=True)
    transitions /= np.where(row_sums > 0, row_sums, 1)
    walk = (1 - eta) * inv(np.eye(len(ic)) - eta * transitions)
    walk[walk <= walk.mean(axis=1, keepdims=True) * (1 + 1e-9)] = 0
    return walk


def score_drw(known, parents, eta=0.5):
    return known @ compute_walk(parents, compute_structural_ic(compute_closure(parents)), eta)


def score_drw_corpus(known, parents):
    ic = -np.log((known.sum(axis=0) + 1) / (len(known) + 1))
    return known @ compute_walk(parents, np.maximum(ic, 5e-13), 0.5)


def score_drw_equal(known, parents):
    return known @ compute_walk(parents, np.ones(len(parents)), 0.5)


def compute_neighbour_vote(known, parents, votes, k, threshold=0):
    ancestors = compute_closure(parents)
    matches = compute_lin(ancestors, compute_structural_ic(ancestors))
    matches[matches < threshold] = 0
    similarity = compute_dense_similarity(known, matches)
    np.fill_diagonal(similarity, 0)
    scores = np.zeros(known.shape)
    for gene, row in enumerate(similarity):
        neighbours = np.argsort(-row.round(10), kind="stable")[:k]
        scores[gene] = row[neighbours] @ votes[neighbours] / k
    return scores


def score_drw_knn(known, parents, k):
    drw_scores = score_drw(known, parents)
    return drw_scores + compute_neighbour_vote(known, parents, np.where(known, 1, drw_scores), k)


def score_itss(known, parents, k, threshold):
    return compute_neighbour_vote(known, parents, known, k, threshold)


def score_pill(known, _parents):
    cooccurrence = known.T.astype(float) @ known
    jaccard = cooccurrence / np.maximum(
        np.add.outer(cooccurrence.diagonal(), cooccurrence.diagonal()) - cooccurrence, 1
    )
    jaccard[jaccard < 0.05] = 0
    return known @ jaccard / np.maximum(known.sum(axis=1, keepdims=True), 1)


def finalise_scores(scores, known):
    """Set the scores of `known` terms to 0, and rescale the others to below 1."""
    scores = np.where(known, 0, scores)
    return scores / (1.001 * scores.max()) if scores.max() >= 1 else scores


def compute_enrichment_score(ranked_scores, positions):
    """Return GSEA's score with weight 1, as Subramanian et al. (2005) define it."""
    is_member = np.isin(np.arange(len(ranked_scores)), list(positions))
    hits = np.cumsum(np.abs(ranked_scores) * is_member)
    running_sum = hits / hits[-1] - np.cumsum(~is_member) / np.sum(~is_member)
    return running_sum[np.argmax(np.abs(running_sum))]


def compute_elim_p_values(genes_by_term, ancestors_by_term, study, background):
    """Test each term after all its descendants, without the genes of the significant ones."""
    p_values = {}
    for term in sorted(genes_by_term, key=lambda term: -len(ancestors_by_term[term])):
        genes = set(genes_by_term[term])
        for other, p_value in p_values.items():
            if p_value < 0.01 and term in ancestors_by_term[other]:
                genes -= genes_by_term[other]
        p_values[term] = hypergeom.sf(
            len(genes & study) - 1, len(background), len(genes), len(study)
        )
    return p_values
