"""The genes that a batch of papers names, with the features of their mentions."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from math import log, nan
from typing import NamedTuple

from gowh.warehouse.papers.methods.knowledge_base import Paper
from gowh.warehouse.papers.species.model import RELATIONS, SpeciesModel
from gowh.warehouse.papers.worklist.gene_knowledge import GeneKnowledge
from gowh.warehouse.papers.worklist.gene_names import NameKind, split_tokens
from gowh.warehouse.papers.worklist.mentions import Mention, MentionFinder
from gowh.warehouse.papers.worklist.sentences import Sentences

# After a name, these show that the text is about a group of genes, or about its effect.
GROUP_SUFFIX_PATTERN = re.compile(
    r"[- ](?:\w*famil|like|related|complex|pathway|signal|proteins|genes|cell|isoforms|homolog"
    r"|ortholog|dependent|induced|mediated|binding|associated|interacting|receptor|inhibitor)"
)
PRECEDING_TEXT_LENGTH = 25
TITLE_WEIGHT = 3


class NamedGene(NamedTuple):
    # The index of the paper in its batch.
    paper: int
    gene: int
    mentions: list[Mention]
    features: dict[str, float]

    @property
    def sentence_indices(self) -> list[int]:
        return sorted({mention.sentence_index for mention in self.mentions})

    @property
    def mentioned_as(self) -> str:
        return Counter(mention.text for mention in self.mentions).most_common(1)[0][0]


class GeneRecogniser:
    def __init__(self, knowledge: GeneKnowledge, species_model: SpeciesModel) -> None:
        self.knowledge, self.species_model = knowledge, species_model
        self.finder = MentionFinder(
            knowledge.dictionary, knowledge.species, species_model.list_symbol_prefixes()
        )
        self.name_token_counts = Counter(
            token for name in knowledge.full_names for token in set(split_tokens(name))
        )

    def find_genes(
        self, paper_index: int, paper: Paper, sentences: Sentences, species: Collection[int]
    ) -> list[NamedGene]:
        """Return the named genes of the species with the indices `species`."""
        texts, is_finding = sentences.texts[paper_index], sentences.is_finding[paper_index].tolist()
        mentions = defaultdict[int, list[Mention]](list)
        for mention in self.finder.find_mentions(texts):
            if self.knowledge.species[mention.name.gene] in species:
                mentions[mention.name.gene].append(mention)
        text = " ".join(texts)
        tokens = set(split_tokens(text))
        genes = [
            NamedGene(
                paper_index,
                gene,
                gene_mentions,
                self._describe_names(gene, gene_mentions, tokens)
                | self._describe_contexts(gene, gene_mentions, text)
                | _describe_positions(gene_mentions, is_finding, bool(paper.title)),
            )
            for gene, gene_mentions in mentions.items()
        ]
        for each_species in species:
            _add_relative_features(
                [
                    each.features
                    for each in genes
                    if self.knowledge.species[each.gene] == each_species
                ]
            )
        return genes

    def _describe_names(
        self, gene: int, mentions: list[Mention], tokens: set[str]
    ) -> dict[str, float]:
        best = min(mentions, key=lambda mention: (mention.name.kind, mention.gene_count))
        long_form = next(filter(None, (mention.long_form for mention in mentions)), None)
        kinds = {mention.name.kind for mention in mentions}
        return {
            "species": self.knowledge.species[gene],
            "best_kind": best.name.kind,
            "has_full_name": NameKind.FULL_NAME in kinds,
            "name_count": len({mention.name.text for mention in mentions}),
            "shared_name_count": min(mention.gene_count for mention in mentions),
            "name_length": len(best.text),
            "has_digit": any(map(str.isdigit, best.text)),
            "upper_case_fraction": sum(map(str.isupper, best.text)) / len(best.text),
            "is_exact": any(mention.text == mention.name.text for mention in mentions),
            "has_species_affix": any(mention.has_species_affix for mention in mentions),
            "is_defined_as_gene": any(mention.is_defined_as_gene for mention in mentions),
            "long_form_overlap": self._compute_overlap(gene, set(split_tokens(long_form)))
            if long_form
            else nan,
            "text_overlap": self._compute_overlap(gene, tokens),
        }

    def _compute_overlap(self, gene: int, tokens: set[str]) -> float:
        """Return the IDF-weighted fraction of the gene's full name that is in `tokens`."""
        weights = {
            token: log(len(self.knowledge.ids) / self.name_token_counts[token])
            for token in split_tokens(self.knowledge.full_names[gene])
        }
        return float(
            sum(weight for token, weight in weights.items() if token in tokens)
            / (sum(weights.values()) + 1)
        )

    def _describe_contexts(self, gene: int, mentions: list[Mention], text: str) -> dict[str, float]:
        relations = self.species_model.relations[self.knowledge.species[gene]]
        preceding_texts = (
            text[max(each.start - PRECEDING_TEXT_LENGTH, 0) : each.start] for each in mentions
        )
        organisms = self.species_model.organisms.find_named_organisms(
            word for each in preceding_texts for word in each.lower().split()[-2:]
        )
        own_count = sum(RELATIONS[relations[index]] in ("same", "clade") for index in organisms)
        group_count = sum(bool(GROUP_SUFFIX_PATTERN.match(text, each.end)) for each in mentions)
        return {
            "own_organism_count": own_count,
            "other_organism_count": len(organisms) - own_count,
            "group_fraction": group_count / len(mentions),
        }


def _describe_positions(
    mentions: list[Mention], is_finding: list[bool], has_title: bool
) -> dict[str, float]:
    indices = {mention.sentence_index for mention in mentions}
    return {
        "mention_count": len(mentions),
        "weighted_count": sum(
            (TITLE_WEIGHT if has_title and each.sentence_index == 0 else 1) / each.gene_count
            for each in mentions
        ),
        "is_in_title": 0 in indices if has_title else nan,
        "first_position": min(indices) / len(is_finding),
        "last_position": (max(indices) + 1) / len(is_finding),
        "sentence_fraction": len(indices) / len(is_finding),
        "finding_count": sum(is_finding[index] for index in indices),
    }


def _add_relative_features(genes: list[dict[str, float]]) -> None:
    counts = [features["weighted_count"] for features in genes]
    for features, count in zip(genes, counts, strict=True):
        features |= {
            "gene_count": len(genes),
            "count_rank": sum(other > count for other in counts),
            "count_fraction": count / sum(counts),
            "relative_count": count / (max(counts) + 1),
        }
