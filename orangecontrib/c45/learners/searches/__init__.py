"""What the learners that search share."""
