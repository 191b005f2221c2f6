"""A folder for each learner, with its options, its training, and its learner, model and estimator."""
