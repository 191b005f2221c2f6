"""Categories that have an order, such as grades."""

import numpy as np
from Orange.data import Variable

#: The key, among a variable's attributes, of its categories' names from the least to the greatest.
ORDER = "order"


def ranks_of(variable: Variable) -> np.ndarray | None:
    """Each category's place in the order, or -1 if it has none. None if the variable has no order."""
    order = variable.attributes.get(ORDER) if variable.is_discrete else None
    places = {name: place for place, name in enumerate(order)} if isinstance(order, list | tuple) else None
    return None if places is None else np.array([places.get(name, -1) for name in variable.values], np.intp)
