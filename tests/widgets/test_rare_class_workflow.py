"""The example workflow on a rare class shows what its notes say."""

from Orange.evaluation import AUC, CA
from sklearn.metrics import confusion_matrix
from workflow_harness import EXAMPLES, Workflow


def test_balanced_finds_more_of_the_rare_class_and_raises_more_false_alarms():
    with Workflow(EXAMPLES / "05-rare-class.ows") as flow:
        results, options = flow["Confusion Matrix"].results, flow["Balanced"].model.options
    assert (options.class_weight, options.smoothing) == ("balanced", "auto")
    assert list(results.learner_names) == ["Default", "Balanced"]
    default, balanced = (confusion_matrix(results.actual, predicted) for predicted in results.predicted)
    assert results.domain.class_var.values[1] == "true" and (default.sum(), default[1].sum()) == (3000, 120)
    assert 0.45 < default[1, 1] / 120 < 0.55 and balanced[1, 1] / 120 > 2 / 3
    assert balanced[0, 1] > default[0, 1]
    assert AUC(results)[1] > AUC(results)[0] + 0.05 and CA(results)[1] < CA(results)[0]
