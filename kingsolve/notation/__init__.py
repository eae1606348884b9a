"""Words for steps, plans and positions, and the menus of legal steps."""
