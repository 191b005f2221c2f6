"""Why a model is as it is, worked out without Qt."""
