"""What Compact Tree and Scorecard share: the best model of each size, and a curve on which to choose one."""
