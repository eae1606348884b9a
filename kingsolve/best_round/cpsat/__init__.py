"""The best round as a CP-SAT model. Importing this package alone does not import OR-Tools."""
