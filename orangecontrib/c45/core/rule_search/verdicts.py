"""What a rule may say while a list is searched: a class, and how sure of it the rule is.

So a rule pays for telling a high risk from a low one, even where both have the same class.
"""

import numpy as np

#: A verdict is all but sure of a class, or it raises that class's odds in the whole table by e to one of these powers.
_SURE, _RAISES = 0.98, (2.4, 1.6, 1, 0.5)
#: What a unit of log loss counts in errors. Between two equal classes, a guess then loses as much by either.
_ERRORS_PER_NAT = 0.7
#: With more classes, a list has enough to do in naming them, and the work grows with their square.
_MOST_CLASSES = 8


def verdict_costs(sizes: np.ndarray, costs: np.ndarray | None) -> np.ndarray | None:
    """[actual, verdict], from the classes' weights and the costs of errors. Each class's surest verdict has its number.

    A verdict's cost is the mean of that of its best class and of its log loss.
    """
    n_classes, shares = len(sizes), sizes / sizes.sum()
    if not 1 < n_classes <= _MOST_CLASSES:
        return costs
    own = np.eye(n_classes)
    costs = 1 - own if costs is None else costs
    verdicts = np.vstack([shares + _SURE * (own - shares), *(shares * np.exp(each * own) for each in _RAISES), shares])
    verdicts /= verdicts.sum(axis=1, keepdims=True)
    of_errors, log_losses = costs[:, (verdicts @ costs).round(12).argmin(axis=1)], -np.log(verdicts.T)
    return (of_errors + _ERRORS_PER_NAT * log_losses) / 2
