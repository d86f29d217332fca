"""Samples the running sums of random gene sets. A set is a sorted array of ranking positions."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.compilation import compile_kernel

# The sweeps of a copied particle. Fewer leave it correlated with its source, which lowers P-values.
# Small sets need more: they get SWEEP_BUDGET / size within these limits.
MIN_SWEEP_COUNT, MAX_SWEEP_COUNT, SWEEP_BUDGET = 4, 12, 800
MIN_MOVE_COUNT = 24


@compile_kernel()
def compute_extremes(weights: Floats, members: Indices) -> tuple[float, int, float, int]:
    """Return the running sum's maximum and minimum, each with the members on its outer side."""
    total, size = 0.0, len(members)
    for position in members:
        total += weights[position]
    hit_step, miss_step = 1 / total, 1 / (len(weights) - size)
    hit_sum, maximum, top_count, minimum, bottom_count = 0.0, 0.0, 0, 0.0, 0
    for index, position in enumerate(members):
        miss_sum = (position - index) * miss_step
        if hit_sum - miss_sum < minimum:
            minimum, bottom_count = hit_sum - miss_sum, size - index
        hit_sum += weights[position] * hit_step
        if hit_sum - miss_sum > maximum:
            maximum, top_count = hit_sum - miss_sum, index + 1
    return maximum, top_count, minimum, bottom_count


@compile_kernel()
def sample_null_scores(
    weights: Floats, sizes: Indices, sample_count: int, rng: Generator
) -> Floats:
    """Return enrichment scores, as ascending `sizes` by samples. A sample's sets are nested."""
    scores, gene_count = np.empty((len(sizes), sample_count)), len(weights)
    pool, draw_indices = np.arange(gene_count), np.empty(gene_count, np.int64)
    for sample in range(sample_count):
        _shuffle_prefix(pool, sizes[-1], rng)
        for index in range(sizes[-1]):
            draw_indices[pool[index]] = index
        members = pool[: sizes[-1]].copy()
        _sort_positions(members, gene_count)
        for size_index in range(len(sizes) - 1, -1, -1):
            kept_count = 0
            for position in members:
                members[kept_count] = position
                kept_count += draw_indices[position] < sizes[size_index]
            members = members[:kept_count]
            maximum, _, minimum, _ = compute_extremes(weights, members)
            scores[size_index, sample] = maximum if maximum >= -minimum else minimum
    return scores


@compile_kernel()
def estimate_tail(
    weights: Floats,
    size: int,
    max_score: float,
    min_log_tail: float,
    particle_count: int,
    rng: Generator,
) -> tuple[Floats, Floats]:
    """Return rising thresholds, and log P(the running sum of a random set reaches each).

    Each level discards the particles up to the median, and replaces them with perturbed copies
    of the others. It ends beyond `max_score` or below `min_log_tail`.
    """
    pool, is_member = np.arange(len(weights)), np.zeros(len(weights), np.bool_)
    particles, maxima = np.empty((particle_count, size), np.int64), np.empty(particle_count)
    for particle in range(particle_count):
        _shuffle_prefix(pool, size, rng)
        particles[particle] = np.sort(pool[:size])
        maxima[particle] = compute_extremes(weights, particles[particle])[0]
    thresholds, log_tails, log_tail = [-1.0], [0.0], 0.0
    while thresholds[-1] < max_score and log_tail > min_log_tail:
        threshold = np.sort(maxima)[particle_count // 2 - 1]
        thresholds.append(threshold)
        log_tails.append(log_tail + np.log(np.mean(maxima >= threshold)))
        # The margin keeps rounding errors from separating equal sums.
        threshold += 1e-12
        survivors = np.flatnonzero(maxima >= threshold)
        if not len(survivors):
            break
        log_tail += np.log(len(survivors) / particle_count)
        for index, copy in enumerate(np.flatnonzero(maxima < threshold)):
            particles[copy] = particles[survivors[index % len(survivors)]]
            for _ in range(min(max(SWEEP_BUDGET // size, MIN_SWEEP_COUNT), MAX_SWEEP_COUNT)):
                _perturb_set(weights, particles[copy], threshold, is_member, rng)
            maxima[copy] = compute_extremes(weights, particles[copy])[0]
    return np.array(thresholds), np.array(log_tails)


@compile_kernel()
def _perturb_set(
    weights: Floats,
    members: Indices,
    threshold: float,
    is_member: NDArray[np.bool_],
    rng: Generator,
) -> None:
    """Take a Metropolis step, in place, among the sets whose running sum reaches `threshold`.

    The moves keep the sum above `threshold` at one random position, the witness, which takes
    constant time to check. Accepting by the ratio of the counts of such positions keeps the
    distribution uniform. `is_member` is a buffer of False.
    """
    gene_count, size = len(weights), len(members)
    position_count, _ = _find_witness(weights, members, threshold, -1)
    if not position_count:
        return
    _, witness = _find_witness(weights, members, threshold, int(rng.random() * position_count))
    proposal, total, hit_weight, hit_count = members.copy(), 0.0, 0.0, 0
    for position in members:
        is_member[position] = True
        total += weights[position]
        hit_weight += weights[position] * (position <= witness)
        hit_count += position <= witness
    for _ in range(max(size, MIN_MOVE_COUNT)):
        # One draw gives the member, the side, the scale and the distance.
        bits = int(rng.random() * 2.0**53)
        index, side = ((bits & 0xFFFFFF) * size) >> 24, ((bits >> 24) & 1) * 2 - 1
        distance = 1 + ((((bits >> 28) * gene_count) >> 25) >> (((bits >> 25) & 7) * 3 // 2))
        old, new = proposal[index], proposal[index] + side * distance
        if not 0 <= new < gene_count or is_member[new]:
            continue
        new_total = total + weights[new] - weights[old]
        new_weight = hit_weight + weights[new] * (new <= witness) - weights[old] * (old <= witness)
        new_count = hit_count + (new <= witness) - (old <= witness)
        if new_weight >= new_total * (threshold + (witness + 1 - new_count) / (gene_count - size)):
            proposal[index], is_member[old], is_member[new] = new, False, True
            total, hit_weight, hit_count = new_total, new_weight, new_count
    for position in proposal:
        is_member[position] = False
    _sort_positions(proposal, gene_count)
    new_position_count, _ = _find_witness(weights, proposal, threshold, -1)
    if new_position_count and rng.random() * new_position_count <= position_count:
        members[:] = proposal


@compile_kernel()
def _find_witness(
    weights: Floats, members: Indices, threshold: float, rank: int
) -> tuple[int, int]:
    """Return how many positions have a running sum of at least `threshold`, and the `rank`-th."""
    gene_count, size, total = len(weights), len(members), 0.0
    for position in members:
        total += weights[position]
    # The sums are in units of one miss.
    scale, excess = (gene_count - size) / total, -threshold * (gene_count - size)
    count, witness = 0, -1
    for index, position in enumerate(members):
        excess += weights[position] * scale
        if excess >= position - index:
            stop = members[index + 1] if index + 1 < size else gene_count
            length = min(int(excess - (position - index)) + 1, stop - position)
            if count <= rank < count + length:
                witness = position + rank - count
            count += length
    return count, witness


@compile_kernel()
def _shuffle_prefix(pool: Indices, size: int, rng: Generator) -> None:
    for index in range(size):
        other = index + int(rng.random() * (len(pool) - index))
        pool[index], pool[other] = pool[other], pool[index]


@compile_kernel()
def _sort_positions(positions: Indices, gene_count: int) -> None:
    """Sort in place by buckets, in linear time, as the positions are spread over the ranking."""
    size = len(positions)
    scale, starts, source = size / gene_count, np.zeros(size + 1, np.int64), positions.copy()
    for position in source:
        starts[int(position * scale) + 1] += 1
    for bucket in range(size):
        starts[bucket + 1] += starts[bucket]
    for position in source:
        bucket = int(position * scale)
        positions[starts[bucket]] = position
        starts[bucket] += 1
    for index in range(1, size):
        position = positions[index]
        while index and positions[index - 1] > position:
            positions[index] = positions[index - 1]
            index -= 1
        positions[index] = position
