COMMENT ON COLUMN history.paper_file.format IS 'pubmed-xml, medline, ris, wos-text, wos-tab, bibtex, csv or jsonl.';

CREATE TABLE internal.predicted_species (
    run_id INTEGER NOT NULL,
    paper_id VARCHAR NOT NULL,
    taxon_id INTEGER NOT NULL,
    probability DOUBLE NOT NULL,
    is_ranked BOOLEAN NOT NULL
);
COMMENT ON TABLE internal.predicted_species IS 'One row per run of `gowh suggest`, uncurated paper and loaded species.';
COMMENT ON COLUMN internal.predicted_species.probability IS 'The probability that the paper is about the species.';
COMMENT ON COLUMN internal.predicted_species.is_ranked IS 'Whether the run looked for its genes; --species limits that to one.';

CREATE TABLE internal.predicted_gene (
    run_id INTEGER NOT NULL,
    paper_id VARCHAR NOT NULL,
    taxon_id INTEGER NOT NULL,
    gene_id VARCHAR NOT NULL,
    mentioned_as VARCHAR NOT NULL,
    mention_score DOUBLE NOT NULL
);
COMMENT ON TABLE internal.predicted_gene IS 'One row per row of predicted_species and gene of that species that the paper names.';

CREATE TABLE internal.predicted_gene_term (
    run_id INTEGER NOT NULL,
    paper_id VARCHAR NOT NULL,
    taxon_id INTEGER NOT NULL,
    gene_id VARCHAR NOT NULL,
    term_id VARCHAR NOT NULL,
    paper_score DOUBLE NOT NULL,
    term_score DOUBLE NOT NULL,
    is_calibrated BOOLEAN NOT NULL,
    evidence VARCHAR NOT NULL,
    sentence VARCHAR NOT NULL
);
COMMENT ON TABLE internal.predicted_gene_term IS 'One row per row of predicted_gene and term that the paper may show for it.';
COMMENT ON COLUMN internal.predicted_gene_term.is_calibrated IS 'Whether the warehouse had enough curated papers to train the ranker.';
