"""The best plan for one round, proved: by branch and bound in the kernels, or by CP-SAT."""
