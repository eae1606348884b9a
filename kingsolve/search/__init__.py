"""The game searches, MCTS and expectimax, with their limits, parameters and results."""
