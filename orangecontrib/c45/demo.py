"""The first example workflow, in a terminal: `python -m orangecontrib.c45.demo`."""

import pandas as pd
from Orange.classification import TreeLearner
from Orange.data import Table
from Orange.evaluation import AUC, CA, CrossValidation

from .learners.c45.learner import C45Learner
from .learners.compact.learner import CompactTreeLearner

_DATA = "heart_disease"
_FOLDS = 10


def main() -> None:
    data = Table(_DATA)
    learners = {
        "C4.5": C45Learner(confidence=0.05),
        "Compact Tree": CompactTreeLearner(max_leaves=6, target_class="1"),
        # The defaults of Orange's Tree widget.
        "Tree": TreeLearner(binarize=True, min_samples_leaf=2, min_samples_split=5, max_depth=100),
    }
    models = [learner(data) for learner in learners.values()]
    print(models[0].to_text(), models[1].to_text(), sep="\n", end="")

    results = CrossValidation(k=_FOLDS, random_state=42, stratified=True)(data, list(learners.values()))
    scores = pd.DataFrame(
        {"AUC": AUC(results), "Accuracy": CA(results), "Nodes": [model.node_count() for model in models]},
        index=list(learners),
    )
    print(f"\nThree trees on {_DATA} ({len(data)} rows), by {_FOLDS}-fold cross-validation")
    print(scores.to_string(float_format="{:.3f}".format))


if __name__ == "__main__":
    main()
