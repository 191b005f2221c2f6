"""Finds a model's columns in the data that it is given later."""

from dataclasses import dataclass

import numpy as np
from Orange.data import Domain, Table
from Orange.data.table import DomainTransformationError
from Orange.statistics.util import all_nan


@dataclass(frozen=True)
class Schema:
    """The columns that a model was trained on, after and before the learner's preprocessors."""

    domain: Domain
    original_domain: Domain

    def match(self, data: Table) -> Table:
        # Orange's domains compare equal even where their categories differ, so only identity can skip a conversion.
        if data.domain is self.domain:
            return data
        with np.errstate(invalid="ignore"):  # Orange casts unknown values to integers as it matches categories.
            if data.domain != self.domain:
                given, data = data, data.transform(self.original_domain)
                if all_nan(data.X) and given.X.size and data.X.size and not all_nan(given.X):
                    raise DomainTransformationError("domain transformation produced no defined values")
            return data if data.domain is self.domain else data.transform(self.domain)
