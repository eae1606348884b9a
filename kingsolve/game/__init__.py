"""The game as Python shows it. The rules themselves live in the kernels."""
