"""The method `learned`: a trained ranker reranks GOTA's top terms."""
