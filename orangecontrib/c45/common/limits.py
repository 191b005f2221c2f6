"""The sizes past which a job is refused, before any large allocation.

Each is what works within 4 GB of memory, as benchmarks/limits.py checks.
"""

MAX_ROWS = 20_000_000
#: Rows × columns of a table, and rows × classes of its probabilities. A cell takes 12 bytes with its rank.
MAX_CELLS = 205_000_000
#: The same while growing, where a cell counts as 4/3 in a column of so many distinct numbers that it is sorted whole.
MAX_RANKED_CELLS = 230_000_000
#: The cells of a sparse table that are not zero, and its columns. Its zeros take no memory.
MAX_STORED_CELLS, MAX_SPARSE_COLUMNS = 25_000_000, 1_100_000
#: Nodes × classes, and a column's categories × classes. Simplifying holds up to six copies of the class weights.
MAX_COUNTS = 60_000_000
MAX_CLASSES = 10_000
MAX_CATEGORIES = 1_000_000
#: Past this, float64 can no longer count single cases.
MAX_TOTAL_WEIGHT = 1e15
#: Of a numeric target. Past this, the distance between two values can overflow.
MAX_TARGET = 1e300
#: The search for subsets is cubic in an attribute's categories that hold more than one class.
MAX_SUBSET_CATEGORIES = 500

#: These hold for the compact tree and the rule list, whose searches keep several copies of the ranks. Rows × columns
#: count at least so many columns, for the orders of the rows.
MAX_TREE_SEARCH_CELLS, TREE_SEARCH_COLUMNS = 70_000_000, 20
MAX_LIST_SEARCH_CELLS, LIST_SEARCH_COLUMNS = 60_000_000, 30
MAX_SEARCHED_STORED_CELLS = 12_000_000
#: Rows × classes. The folds' probabilities are measured.
MAX_SEARCHED_COUNTS = 150_000_000
#: Leaves × classes of a compact tree. The trees of all sizes, for the table and its folds, take some 500 times that.
MAX_LEAF_COUNTS = 400_000
#: Values × classes over all columns, which the search for a compact tree tallies several times at once.
MAX_BINNED_COUNTS = 20_000_000
#: The search runs once below each leaf of `start`. Under `monotonic`, every two leaves are compared.
MAX_START_LEAVES, MAX_MONOTONIC_LEAVES = 200, 1_000
#: A scorecard is for people to add up, so these are limits of a page and not of memory.
MAX_CARD_TESTS, MAX_CARD_DEPTH, MAX_CARD_CLASSES = 100, 5, 30


def refuse_past(limit: float, size: float, what: str, advice: str = "") -> None:
    if size > limit:
        raise ValueError(f"{what}: {size:,.0f}. The limit is {limit:,.0f}. {advice}".strip())
