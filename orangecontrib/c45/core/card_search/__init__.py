"""The search for scorecards: sums of a few very small trees."""
