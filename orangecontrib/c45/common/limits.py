"""The sizes past which a job is refused, before any large allocation."""

MAX_ROWS = 100_000_000
#: Rows × columns of a table, and rows × classes of its probabilities: 8 GB as a dense matrix.
MAX_CELLS = 1_000_000_000
MAX_CLASSES = 10_000
MAX_CATEGORIES = 1_000_000
#: Past this, float64 can no longer count single cases.
MAX_TOTAL_WEIGHT = 1e15
#: The search for subsets is cubic in an attribute's categories that hold more than one class.
MAX_SUBSET_CATEGORIES = 500


def refuse_past(limit: float, size: float, what: str, advice: str = "") -> None:
    if size > limit:
        raise ValueError(f"{what}: {size:,.0f}. The limit is {limit:,.0f}. {advice}".strip())
