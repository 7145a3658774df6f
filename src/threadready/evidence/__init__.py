"""What artifacts show for a proposal: whether they are current, and their matrices, budgets, figures and charts."""
