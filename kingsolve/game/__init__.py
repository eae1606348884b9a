"""The game's Python types: states, steps, plans, maps and editions. The kernels implement the rules."""
