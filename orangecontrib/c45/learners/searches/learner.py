"""What the learners that search do alike with a table's ordered columns."""

from typing import Any

from Orange.data import Domain, Table

from ...core.runtime.progress import Progress
from ...data.orders import with_orders
from ...data.tables import Rows, admit
from ...models.learner import BaseLearner


class SearchingLearner(BaseLearner):
    def _prepare(self, data: Table, progress: Progress) -> Rows:
        rows, orders = super()._prepare(data, progress), self.options.ordered
        return admit(with_orders(rows.table, orders)) if orders else rows

    def _model_of(self, fit: Any, data: Table, prepared: Rows) -> Any:
        model = super()._model_of(fit, data, prepared)
        if self.options.ordered:
            # Later rows pass through the original domain, which must not lose the categories that an order adds.
            own, given = {each: each for each in model.domain.attributes}, data.domain
            attributes = [own.get(each, each) for each in given.attributes]
            model.original_domain = Domain(attributes, given.class_vars, given.metas)
            if not self.preprocessors:  # A viewer hands these rows on to other learners, which were told no order.
                model.instances = data
        return model
