"""What a search lowers: the sums that a node keeps, a leaf's loss and value, and a case's loss at a leaf."""
