"""Stability against a plain loop over the same fits."""

from itertools import combinations

import joblib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from Orange.classification import TreeLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.preprocess import Continuize, Impute, Normalize
from pandas.testing import assert_frame_equal

from orangecontrib.c45 import C45Learner, C45RulesLearner, CompactTreeLearner, DataWarning, ScorecardLearner, stability
from orangecontrib.c45.study import refits
from orangecontrib.c45.study.agreement import Answers, Pairs

HEART, HOUSING = Table("heart_disease"), Table("housing")[::3]


def watched(kind, *arguments, **options):
    """A learner, and the list in which its copies keep their tables and models."""
    fits = []

    class Watched(kind):
        def __call__(self, data, progress_callback=None):
            fits.append((data, model := super().__call__(data, progress_callback)))
            return model

    return Watched(*arguments, **options), fits


def noise(n_rows=200, rare=20, weights=None):
    rows = np.arange(n_rows)
    features = [ContinuousVariable("<b>$x^$"), ContinuousVariable("z")]
    domain = Domain(features, DiscreteVariable("y", ("no", "<yes>")), [*map(ContinuousVariable, ("a", "b", "two"))])
    metas = np.c_[rows // 2, (rows + 1) // 2 - (rows % 4 == 3), rows % 2]
    return Table.from_numpy(domain, np.random.RandomState(0).rand(n_rows, 2), 1.0 * (rows < rare), metas, weights)


def columns_and_roots(model):
    term = model._term
    if hasattr(term, "blocks"):
        return [{line.attribute.name for line in lines} for lines in (term.lines, term.blocks[0].lines)]
    if hasattr(term, "rules"):
        names = [{each.attribute.name for each in rule.clauses.values()} for rule in term.rules]
        return set().union(*names), names[0]
    return {node.attribute.name for node in term.nodes if node.children}, {term.nodes[0].attribute.name}


@pytest.mark.parametrize(
    ("kind", "options", "data"),
    [
        (C45Learner, {}, HEART),
        (C45RulesLearner, {}, Table("iris")),
        (CompactTreeLearner, {"max_leaves": 4}, HOUSING),
        (ScorecardLearner, {"max_tests": 4}, HEART),
        (ScorecardLearner, {"max_tests": 4}, HOUSING),
    ],
)
def test_it_equals_a_plain_loop(kind, options, data):
    learner, fits = watched(kind, **options)
    result = stability(learner, data, 4, share=0.6, n_jobs=1)
    for at, key in enumerate(("used", "at_root")):
        sets = [columns_and_roots(model)[at] for _, model in fits]
        shares = {each.name: np.mean([each.name in names for names in sets]) for each in data.domain.attributes}
        assert result.columns[key].to_dict() == shares
    tolerance, firsts, seconds = 0.25 * data.Y.std() * data.domain.has_continuous_class, [], []
    for (one_table, one), (other_table, other) in combinations(fits, 2):
        rows = data[~np.isin(data.ids, [*one_table.ids, *other_table.ids])]
        firsts += [*one(rows), *other(rows)]
        seconds += [*other(rows), *one(rows)]
    firsts, seconds = np.array(firsts), np.array(seconds)
    assert result.agreement == pytest.approx(np.mean(abs(firsts - seconds) <= tolerance))
    assert result.chance == pytest.approx(np.mean(abs(firsts[:, None] - seconds) <= tolerance))
    if not tolerance:
        assert result.classes["agreement"].iloc[1] == pytest.approx(np.mean(seconds[firsts == 1] == 1))
    assert len(result.fits) == 4 and f"{result.agreement:.0%}" in result.verdict


def test_thresholds_and_sizes_are_the_trees():
    learner, fits = watched(C45Learner)
    result = stability(learner, HEART, 3, n_jobs=1)
    tests = [(at, node) for at, (_, model) in enumerate(fits) for node in model.named_tree.nodes]
    cuts = {(at, node.attribute.name, node.threshold) for at, node in tests if node.threshold is not None}
    assert sorted(result.thresholds.itertuples(index=False, name=None)) == sorted(cuts)
    assert list(result.fits["leaves"]) == [model.leaf_count() for _, model in fits]


@pytest.mark.parametrize("seed", range(5))
def test_pairs_weigh_rows_and_their_parts(seed):
    random = np.random.RandomState(seed)
    weights, values, parts = random.rand(9), random.randn(4, 9), random.rand(4, 9)
    pairs = Pairs([Answers(np.arange(9), *each) for each in zip(values, parts, strict=True)], weights, 0.7)
    near = [abs(one - other) <= 0.7 for one, other in combinations(values, 2)]
    both = [weights * one * other for one, other in combinations(parts, 2)]
    assert pairs.agreement() == pytest.approx(np.average(near, weights=both))


def test_subsamples_keep_the_classes_shares_and_the_weights():
    data, (learner, fits) = noise(weights=np.linspace(0.5, 1.5, 200)), watched(C45Learner)
    stability(learner, data, 3)
    assert len({tuple(table.ids) for table, _ in fits}) == 3
    for table, _ in fits:
        assert (len(set(table.ids)), len(table), table.Y.sum()) == (160, 160, 16)
        assert np.array_equal(table.W, data.W[np.isin(data.ids, table.ids)])


@pytest.mark.parametrize(("study", "own", "size"), [("a", None, 2), (None, "a", 2), ("a", "b", 4)])
def test_groups_stay_together(study, own, size):
    data, (learner, fits) = noise(), watched(C45Learner, groups=own)
    stability(learner, data, 3, groups=study)
    for table, model in fits:
        assert set(np.isin(data.ids, table.ids).reshape(-1, size).sum(axis=1)) == {0, size}
        assert model.options.groups == (own or study)


def test_copies_stay_together():
    learner, fits = watched(C45Learner)
    with pytest.warns(DataWarning, match="copies are kept together"):
        stability(learner, noise(100)[np.repeat(np.arange(100), 3)], 2)
    assert [set(np.unique(table.X[:, 0], return_counts=True)[1]) for table, _ in fits] == [{3}, {3}]


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_where_fits_run_changes_nothing(backend):
    learner = C45Learner("rep", random_state=None)
    alone = stability(learner, HEART, 4, n_jobs=1)
    with joblib.parallel_config(backend=backend):
        spread = stability(learner, HEART, 4, n_jobs=2)
    for name in ("columns", "thresholds", "fits", "classes"):
        assert_frame_equal(getattr(alone, name), getattr(spread, name))
    assert alone.agreement == spread.agreement != stability(learner, HEART, 4, random_state=1).agreement


def test_fits_that_ignore_a_rare_class_are_not_called_steady():
    result = stability(C45Learner(min_cases=90), noise(), 5)
    assert result.agreement == 1 and np.isnan(result.beyond_chance) and result.fits["one_answer"].all()
    assert "agree only because" in result.verdict and "predicted as '<yes>'" in result.verdict
    plt.close(result.plot())


def test_fits_of_noise_are_not_trusted_and_names_stay_text():
    result = stability(CompactTreeLearner(8), noise(rare=100), 8, share=0.5)
    assert result.verdict.startswith("Do not rely")
    assert "<b>" in repr(result) and "<b>" not in result._repr_html_()
    figure = result.plot("<b>$x^$")
    figure.canvas.draw()
    assert figure.axes[2].get_xlabel() == "<b>$x^$"
    plt.close(figure)


def test_without_a_shared_row_it_says_why():
    result = stability(C45Learner(), noise(), 2, share=0.99)
    assert np.isnan(result.agreement) and "No row was left out by two fits" in result.verdict


def test_a_large_table_is_compared_on_some_of_its_rows(monkeypatch):
    monkeypatch.setattr(refits, "_MOST_COMPARED", 50)
    data = refits.Design(HEART, 2, 1, 0).datasets[0]
    assert 0 < len(refits._refit(data, C45Learner(), 0.5, 0, lambda _: None).answers.rows) < 50


def test_preprocessors_keep_only_the_thresholds_that_mean_the_same():
    with pytest.warns(DataWarning, match="chest pain="):
        imputed = stability(C45Learner(preprocessors=[Impute(), Continuize()]), HEART, 2)
    assert "major vessels colored" in set(imputed.thresholds["column"]) and "thal" not in imputed.columns.index
    with pytest.warns(DataWarning, match="thresholds are left out"):
        scaled = stability(C45Learner(preprocessors=[Normalize()]), Table("iris"), 2)
    assert scaled.thresholds.empty and scaled.columns["used"].any()


def test_progress_ends_at_one_and_can_cancel():
    shares = []
    stability(C45Learner(), HEART, 3, progress_callback=shares.append)
    assert shares == sorted(shares) and shares[-1] == 1

    def cancel(share):
        if share:
            raise KeyboardInterrupt

    learner, fits = watched(C45Learner)
    with pytest.raises(KeyboardInterrupt):
        stability(learner, HEART, 1000, progress_callback=cancel)
    assert len(fits) < 1000


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"learner": TreeLearner()}, "not TreeLearner"),
        ({"data": HOUSING}, "numeric"),
        ({"repeats": 1}, "from 2 to 1,000"),
        ({"share": 80}, "write 0.8"),
        ({"groups": "two"}, "Too few groups"),
        ({"learner": CompactTreeLearner(2, monotonic={"absent": 1})}, "failed in 2 of 2 fits.*absent"),
    ],
)
def test_refusals_name_the_cause(arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        stability(**{"learner": C45Learner(), "data": noise(), "repeats": 2} | arguments)
