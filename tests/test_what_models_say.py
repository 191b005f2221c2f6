"""What a model prints, and the reasons that it gives, agree with what it does."""

import re
from functools import partial

import numpy as np
import pytest
from Orange.data import DiscreteVariable, Domain, Table
from Orange.data.pandas_compat import table_to_frame
from random_tables import table_of
from sklearn.base import clone
from sklearn.model_selection import StratifiedKFold

from orangecontrib.c45 import C45Learner, C45RulesLearner, C45RulesModel, CompactTreeLearner, ScorecardLearner, compare
from orangecontrib.c45.learners.c45.methods import METHODS
from orangecontrib.c45.models.estimator import estimator_of

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.c45.DataWarning")

HEART = Table("heart_disease")
SEARCHES = pytest.mark.parametrize("learner", [partial(CompactTreeLearner, 8), C45RulesLearner], ids=["tree", "rules"])


def odd_table(seed):
    """Unknown values that tell the class, categories of one case or of none, and weights."""
    random = np.random.RandomState(seed)
    size, n_classes = random.randint(60, 400), 2 + seed % 3
    shop = np.where(random.rand(size) < 0.2, 20 + np.arange(size), random.randint(20, size=size))
    x = np.column_stack([random.normal(size=size).round(1), shop, random.randint(3, size=size)])
    is_unknown = random.rand(size, 3) < [0.1, 0.25, 0.05]
    y = ((x[:, 0] > 0.3) + (shop < 5) + (shop >= 20) * (seed % 2) + is_unknown[:, 1]) % n_classes
    y = np.where(random.rand(size) < 0.15, random.randint(n_classes, size=size), y)
    weights = [None, random.randint(1, 4, size), random.uniform(0.5, 2.5, size)][seed // 2 % 3]
    return table_of(np.where(is_unknown, np.nan, x), y, [0, 20 + size, 4], weights, n_classes + seed % 2)


def stakes_for(seed):
    return [{}, {"class_weight": "balanced"}, {"costs": {"c1": {"c0": 7}}}, {"smoothing": 60}, {}][seed % 5]


def ends_of(model):
    """By `apply`'s number, each leaf's or rule's class weights, label and probabilities."""
    if isinstance(model, C45RulesModel):
        return {rule.number - 1: (rule.counts, rule.label, rule.outputs) for rule in model._term.rules}
    tree = model.named_tree
    return {
        node.number: (node.counts, node.label, tree.probabilities(node)) for node in tree.nodes if not node.children
    }


def assert_consistent(model, data, rows):
    """`rows` marks those that end wholly at one leaf or rule."""
    ends, places, frame = ends_of(model), model.apply(data), model.to_frame()
    (labels, probabilities), explained = model(data, model.ValueProbs), model.explain(data)
    classes = np.array(data.domain.class_var.values)
    assert explained["prediction"].tolist() == classes[labels.astype(int)].tolist()
    np.testing.assert_allclose(explained["probability"], probabilities[np.arange(len(data)), labels.astype(int)])
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    for row in np.flatnonzero(rows):
        counts, label, shares = ends[places[row]]
        assert (labels[row], frame["label"][places[row]]) == (label, classes[label])
        np.testing.assert_allclose(probabilities[row], shares)
        reason = explained["reason"][row]
        cases, right = re.search(r"Of the ([\d,.]+) training cases? .*, ([\d,.]+) had", reason).groups()
        assert reason.startswith(f"Predicted class = {classes[label]}")
        assert [float(each.replace(",", "")) for each in (cases, right)] == pytest.approx(
            [counts.sum(), counts[label]], abs=0.051
        )
        for name in re.findall(r"value of (a\d) is unknown", reason):
            assert np.isnan(data[int(row)][name])
    return ends, places, frame


def assert_counted(model, data):
    ends, places, frame = assert_consistent(model, data, np.ones(len(data)))
    weights = data.W if data.has_weights() else np.ones(len(data))
    printed = re.findall(r"\((?:cases )?([\d,.]+)(?: cases?)?,", model.to_rules())
    for (place, (counts, label, _)), text in zip(ends.items(), printed, strict=True):
        found = np.bincount(data.Y[places == place].astype(int), weights[places == place], len(counts))
        assert counts.tolist() == (found.tolist() if (weights % 1 == 0).all() else pytest.approx(found))
        assert float(text.replace(",", "")) == pytest.approx(found.sum(), abs=0.0051)
        assert frame.loc[place, ["cases", "errors"]].tolist() == pytest.approx(
            [found.sum(), found.sum() - found[label]]
        )
    return ends


@SEARCHES
@pytest.mark.parametrize("seed", range(30))
def test_a_searched_model_says_what_it_does_in_any_order_of_the_rows(learner, seed):
    data, stakes, least = odd_table(seed), stakes_for(seed), 2 + seed % 4 * 4
    model = learner(min_cases=least, **stakes)(data)
    sizes = np.bincount(data.Y.astype(int), data.W if data.has_weights() else None)
    costs = 1 - np.eye(len(sizes))
    costs[1, 0] = 7 if "costs" in stakes else 1
    costs /= sizes[:, None] if "class_weight" in stakes else 1
    for counts, label, shares in assert_counted(model, data).values():
        expected = shares[: len(sizes)] @ costs
        assert expected[label] == pytest.approx(expected.min())
        is_default = isinstance(model, C45RulesModel) and np.shares_memory(counts, model._fit.counts[-1])
        assert counts.sum() >= least - 1e-6 or is_default
    shuffled = data[np.random.RandomState(seed).permutation(len(data))]
    assert learner(min_cases=least, **stakes)(shuffled).to_text() == model.to_text()


@pytest.mark.parametrize("seed", range(30))
def test_c45_says_what_it_does_in_any_order_of_the_rows(seed):
    data = odd_table(seed)
    options = {"splits": ["multiway", "binary"][seed % 2], "class_weight": stakes_for(seed).get("class_weight")}
    model = C45Learner(**options)(data)
    is_leaf = model.to_frame()["attribute"].isna().to_numpy()
    assert_consistent(model, data, model.decision_path(data) @ is_leaf == 1)
    # A row that unknown values divide counts at each leaf by its part.
    parts = np.array([model.named_tree.predictor.fractions(row) for row in data.X])
    cases = np.eye(len(data.domain.class_var.values))[data.Y.astype(int)]
    found = parts.T @ (cases * data.W[:, None] if data.has_weights() else cases)
    if not options["class_weight"]:  # In training, weighted cases were divided by their weights.
        np.testing.assert_allclose(model.named_tree.tree.counts, found, atol=1e-9)
    shuffled = data[np.random.RandomState(seed).permutation(len(data))]
    assert C45Learner(**options)(shuffled).to_text() == model.to_text()
    known = data[~np.isnan(data.X).any(axis=1)]
    assert_counted(C45Learner(**options)(known), known) if seed % 2 and len(known) else None


def shops():
    """20 shops of 30 rows, of which 5 are bad; 150 shops of one good row; 550 rows with no shop, 400 of them bad."""
    shop = np.concatenate([np.arange(600) // 30, np.arange(20, 170), np.full(550, np.nan)])
    return table_of(shop[:, None], (shop < 5) | (np.arange(1_300) >= 900), [171])


@SEARCHES
@pytest.mark.parametrize("order", range(3))
def test_shops_of_one_row_are_not_counted_as_rows_with_no_shop(learner, order):
    data = shops()[np.random.RandomState(order).permutation(1_300)]
    model = learner()(data)
    assert_counted(model, data)
    if isinstance(model, C45RulesModel):
        assert model.to_frame()["errors"].sum() == (model(data) != data.Y).sum() == 150


def one_shop(name):
    return Table.from_numpy(Domain([DiscreteVariable("a0", [name])]), np.zeros((1, 1)))


@pytest.mark.parametrize("learner", [C45Learner(), CompactTreeLearner(4), C45RulesLearner()], ids=str)
def test_a_reason_tells_a_new_category_from_an_unknown_value(learner):
    model, new = learner(shops()), one_shop("Oslo")
    for rows in (new, new.to_sparse(), table_to_frame(new)):
        assert "The value of a0 was not seen in training, so" in model.explain(rows)["reason"][0]
    assert "The value of a0 is unknown, so" in model.explain(shops()[-1:])["reason"][0]
    estimator = estimator_of(learner)().fit(table_to_frame(shops())[["a0"]], shops().Y)
    assert "was not seen in training" in estimator.explain(table_to_frame(new))["reason"][0]


@pytest.mark.parametrize("shop", ["v25", "v170"])
@pytest.mark.parametrize("noise", [0, 0.2])
def test_a_reason_says_that_a_category_was_rare(shop, noise):
    data = shops().copy()
    with data.unlocked():
        data.Y[:] = (np.random.RandomState(0).rand(1_300) < noise) != data.Y
    tree, rules = (
        each(data).explain(one_shop(shop))["reason"][0] for each in (CompactTreeLearner(4), C45RulesLearner())
    )
    # Where the shops all but fix the class, one case is enough to give a shop its branch.
    counted_as_unknown = noise or shop == "v170"
    assert ("was too rare in training, or not seen there, so" in tree) == bool(counted_as_unknown)
    assert all("rare in training, or not seen there" in each and "is unknown" not in each for each in (tree, rules))
    assert "rare" not in CompactTreeLearner(4)(data).explain(one_shop("v3"))["reason"][0]


@SEARCHES
def test_no_leaf_or_rule_of_indo_predicts_its_less_probable_class(shared, learner):
    data = Table(str(shared / "data" / "field" / "indo.tab.gz"))
    model = CompactTreeLearner(4)(data) if learner is not C45RulesLearner else learner()(data)
    labels, probabilities = model(data, model.ValueProbs)
    assert labels.tolist() == probabilities.argmax(axis=1).tolist()


@SEARCHES
def test_min_cases_counts_real_loans_under_costs(shared, learner):
    data = Table(str(shared / "data" / "field" / "loans.tab.gz"))
    ends = list(ends_of(learner(costs={"yes": {"no": 30}}, min_cases=200)(data)).values())
    for counts, *_ in ends[: -1 if learner is C45RulesLearner else None]:
        assert counts.sum() >= 200 and not (counts % 1).any()


@pytest.mark.parametrize("weights", ["balanced", {"1": 2}])
@pytest.mark.parametrize(
    "learner", [partial(C45Learner, "cost"), CompactTreeLearner, C45RulesLearner, ScorecardLearner]
)
def test_class_weights_with_costs_are_refused_where_both_would_act(learner, weights):
    pair = {"class_weight": weights, "costs": {"1": {"0": 5}}}
    estimator = clone(learner()).set_params(**pair)
    for way in (
        lambda: learner(**pair),
        lambda: estimator.fit(HEART.X, HEART.Y),
        lambda: C45Learner(class_weight=weights)(HEART).simplify(HEART, pruning="cost", costs=pair["costs"]),
    ):
        with pytest.raises(ValueError, match="Class weights and costs.*Give one of them"):
            way()
    assert C45Learner(confidence="auto", scoring="cost", **pair)(HEART).node_count() > 1


@pytest.mark.parametrize(
    "name", ["soybean", pytest.param("letter", marks=pytest.mark.slow), pytest.param("chess", marks=pytest.mark.slow)]
)
def test_k_norm_keeps_up_with_error_based_pruning_on_many_classes(shared, name):
    data, errors = Table(str(shared / "data" / f"{name}.tab.gz")), np.zeros(2)
    for learning, testing in StratifiedKFold(5, shuffle=True, random_state=7).split(data.X, data.Y):
        errors += [
            (C45Learner(each)(data[learning])(data[testing]) != data.Y[testing]).sum() for each in ("ebp", "knorm")
        ]
    assert (errors[1] - errors[0]) / len(data) <= 0.015


def with_empty_classes(data):
    target = DiscreteVariable(data.domain.class_var.name, ["a", "b", *data.domain.class_var.values, *"cdefgh"])
    return Table.from_numpy(Domain(data.domain.attributes, target), data.X, data.Y + 2)


DEAR = {"1": {"0": 9}, "0": {"1": 3}}


@pytest.mark.parametrize(
    "learner",
    [
        *(C45Learner(method) for method in METHODS if method not in ("none", "ebp")),
        C45Learner("cost", costs=DEAR),
        C45Learner("pep", class_weight="costs", costs=DEAR),
        C45Learner("mdl", class_weight="balanced"),
        *(search(**stakes) for search in (CompactTreeLearner, C45RulesLearner) for stakes in ({}, {"costs": DEAR})),
    ],
    ids=repr,
)
def test_a_class_with_no_rows_changes_nothing(learner):
    model, wider = learner(HEART), learner(data := with_empty_classes(HEART))
    assert wider.to_text() == model.to_text()
    assert (wider(data) - 2).tolist() == model(HEART).tolist()
    np.testing.assert_allclose(wider(data, wider.Probs)[:, 2:4], model(HEART, model.Probs))


def test_only_release_8s_own_growing_counts_such_classes_also_in_a_study():
    data, learners = with_empty_classes(HEART), {name: C45Learner(name) for name in ("ebp", "pep")}
    # A cut must leave a tenth of a class's mean share on each side: 10 of 200 cases, or 2 if ten classes count.
    edge = table_of(np.arange(200.0)[:, None], np.arange(200) < 5)
    roots = [learner(with_empty_classes(edge)).grown.named_tree.nodes[0] for learner in learners.values()]
    assert [root.threshold for root in roots] == [4, 9]
    runs = [compare(each, learners, folds=3, repeats=1).runs.query("method == 'pep'") for each in (data, HEART)]
    assert runs[0]["nodes"].tolist() == runs[1]["nodes"].tolist()
