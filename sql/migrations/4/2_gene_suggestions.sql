ALTER TABLE run_scope ADD COLUMN score_kind VARCHAR DEFAULT 'uncalibrated score';
ALTER TABLE run_scope ADD COLUMN min_suggestion_score DOUBLE DEFAULT 0;
COMMENT ON COLUMN run_scope.score_kind IS
    'What a score means: four-year probability (of experimental evidence), masked-term probability (of being a hidden annotation) or uncalibrated score.';
COMMENT ON COLUMN run_scope.min_suggestion_score IS 'A prediction with a lower score is no suggestion.';
COMMENT ON COLUMN run_input.kind IS
    'The kind of loaded file; predictions for a scored file; model for a ranker; or method for the source code of a plug-in.';

CREATE TABLE internal.term_candidate (
    run_id INTEGER NOT NULL,
    taxon_id INTEGER NOT NULL,
    aspect VARCHAR NOT NULL,
    term_id VARCHAR NOT NULL,
    gene_id VARCHAR NOT NULL,
    score FLOAT NOT NULL
);
COMMENT ON TABLE internal.term_candidate IS
    'One row per run of learned, term and gene that is among the term''s best or reaches min_suggestion_score.';

CREATE TABLE internal.gene_link (
    run_id INTEGER NOT NULL,
    taxon_id INTEGER NOT NULL,
    gene_id VARCHAR NOT NULL,
    relation VARCHAR NOT NULL,
    other_snapshot VARCHAR NOT NULL,
    other_gene_id VARCHAR NOT NULL,
    weight FLOAT NOT NULL,
    identity FLOAT
);
COMMENT ON TABLE internal.gene_link IS 'One row per run of learned, gene, and each of its closest genes in other species.';
COMMENT ON COLUMN internal.gene_link.relation IS 'orthologue, homologue or family member.';
COMMENT ON COLUMN internal.gene_link.other_snapshot IS 'The snapshot of the other species that the run read.';
COMMENT ON COLUMN internal.gene_link.other_gene_id IS 'The locus_id of the other gene in that snapshot.';
COMMENT ON COLUMN internal.gene_link.weight IS 'The strength of the link, from 0 to 1.';
COMMENT ON COLUMN internal.gene_link.identity IS 'For a homologue, the fraction of identical residues in the alignment.';

CREATE TABLE ranker_training (
    run_id INTEGER NOT NULL,
    old_snapshot VARCHAR NOT NULL,
    new_snapshot VARCHAR NOT NULL,
    pair_count BIGINT NOT NULL,
    gained_count BIGINT NOT NULL,
    labelled_on DATE NOT NULL,
    sha256 VARCHAR NOT NULL
);
COMMENT ON TABLE ranker_training IS 'One row per run of `gowh train` and pair of snapshots that it learned from.';
COMMENT ON COLUMN ranker_training.old_snapshot IS 'The snapshot of the features.';
COMMENT ON COLUMN ranker_training.new_snapshot IS 'The snapshot of the labels.';
COMMENT ON COLUMN ranker_training.pair_count IS 'Number of gene-term pairs that it was trained on.';
COMMENT ON COLUMN ranker_training.gained_count IS 'Number of those that came true.';
COMMENT ON COLUMN ranker_training.labelled_on IS 'The date of the newest label. The ranker is never used for an earlier snapshot.';
COMMENT ON COLUMN ranker_training.sha256 IS 'Checksum of the ranker, as in the run_input of a run that uses it.';
