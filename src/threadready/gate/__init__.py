"""From a proposal to its verdict: observe the implementation, judge, and gather one report."""
