"""The paper benchmark, which reproduces the experiments of the GOTA supplement."""
