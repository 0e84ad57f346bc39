"""The built-in strategies. docs/strategies.md explains them."""
