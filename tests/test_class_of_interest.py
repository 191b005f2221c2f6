"""The class of interest, the numbers of segments, and the mark of one row in a picture."""

import pickle

import numpy as np
import pytest
from exports.export_runners import ODD_NAMES, assert_exports_agree, knocked_out, module_of, odd_table, rows_of
from matplotlib.colors import to_hex
from Orange.data import Table
from Orange.ensembles import SklAdaBoostClassificationLearner
from random_tables import table_of

from orangecontrib.c45 import (
    C45Classifier,
    C45Learner,
    C45RulesLearner,
    CompactTreeLearner,
    DataWarning,
    ScorecardLearner,
    from_json,
)

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.c45.DataWarning")
HEART, IRIS = Table("heart_disease"), Table("iris")
KNOWN = HEART[~np.isnan(HEART.X).any(axis=1)]
LEARNERS = {
    "c45": lambda **options: C45Learner(min_cases=10, **options),
    "compact": lambda **options: CompactTreeLearner(8, smoothing=2, **options),
    "rules": lambda **options: C45RulesLearner(smoothing=2, **options),
    "card": lambda **options: ScorecardLearner(6, **options),
}


@pytest.fixture(scope="module")
def models():
    return {kind: make(target_class="0")(KNOWN) for kind, make in LEARNERS.items()}


def texts(figure):
    return [each.get_text() for each in figure.axes[0].texts]


def marked(figure):
    """The texts that stand on a mark."""
    boxes = [each.get_bbox() for each in figure.axes[0].patches if to_hex(each.get_facecolor()) == "#fff1b8"]
    return [
        each.get_text() for each in figure.axes[0].texts if any(box.contains(*each.get_position()) for box in boxes)
    ]


@pytest.mark.parametrize("kind", ["c45", "compact", "rules"])
def test_each_segment_has_one_number_and_the_rate_of_its_rows(models, kind):
    model = models[kind]
    frame, segments, told = model.to_frame(), model._term.segments_of(KNOWN.X), model.explain(KNOWN)
    ends = frame.dropna(subset="segment")
    assert ends["segment"].tolist() == list(range(1, len(ends) + 1))
    assert frame["segment"].iloc[model.apply(KNOWN)].tolist() == segments.tolist()
    np.testing.assert_array_equal(model.to_rule_table().get_column("Rate of 0"), ends["rate"])
    picture = texts(model.plot())
    assert "Right" not in picture
    for segment in np.unique(segments):
        rate = np.mean(KNOWN.Y[segments == segment] == 0)
        assert ends["rate"].iloc[segment - 1] == pytest.approx(rate)
        words, reason = f"{rate:.{int(0 < rate < 1)}%}", told["reason"][segments == segment].iloc[0]
        assert f"({words}) had diameter narrowing = 0." in reason
        assert kind == "rules" or f"at leaf {segment}," in reason
        assert words in picture and f"{words} '0'" in model.to_text() and words in model._repr_html_()


@pytest.mark.parametrize("kind", LEARNERS)
def test_it_changes_no_prediction_and_is_stored(models, kind):
    model, plain = models[kind], LEARNERS[kind]()(KNOWN)
    np.testing.assert_array_equal(model(HEART), plain(HEART))
    np.testing.assert_array_equal(model(HEART, model.Probs), plain(HEART, plain.Probs))
    np.testing.assert_array_equal(model.explain(HEART)["probability"], plain(HEART, plain.Probs)[:, 0])
    assert texts(plain.plot(target_class=0)) == texts(model.plot()) != texts(plain.plot())
    assert texts(model.plot(target_class="1")) == texts(plain.plot(target_class="1"))
    assert from_json(model.to_json()).to_text() == pickle.loads(pickle.dumps(model)).to_text() == model.to_text()


@pytest.mark.parametrize("kind", LEARNERS)
def test_another_class_is_refused_by_name(models, kind):
    with pytest.raises(ValueError, match="target_class names the class 'ill'"):
        LEARNERS[kind](target_class="ill")(HEART)
    with pytest.raises(ValueError, match="target_class names the class 'ill'"):
        models[kind].plot(target_class="ill")


def test_a_class_without_cases_is_told_of():
    with pytest.warns(DataWarning, match="'Iris-virginica', which has no cases"):
        model = C45Learner(target_class="Iris-virginica")(IRIS[:100])
    assert not model.to_frame()["rate"].any() and "0%" in texts(model.plot())


def test_estimators_and_boosting_take_it():
    fitted = C45Classifier(target_class=2).fit(IRIS.X, IRIS.Y.astype(int))
    np.testing.assert_array_equal(fitted.explain(IRIS.X)["probability"], fitted.predict_proba(IRIS.X)[:, 2])
    assert "Iris" not in "".join(marked(fitted.plot(row=IRIS.X[:1]))) and marked(fitted.plot(row=IRIS.X[:1]))
    boosted = SklAdaBoostClassificationLearner(estimator=C45Learner(target_class="Iris-setosa"), n_estimators=2)(IRIS)
    assert np.mean(boosted(IRIS) == IRIS.Y) > 0.9


@pytest.mark.parametrize("options", [{}, {"class_weight": {"1": 3}}, {"costs": {"0": {"1": 4}}}])
def test_a_card_for_the_first_class_has_the_opposite_points(options):
    first, second = (ScorecardLearner(6, target_class=name, **options)(HEART) for name in "01")
    assert first.base_points == -second.base_points
    np.testing.assert_array_equal(first.points(HEART), -second.points(HEART))
    np.testing.assert_allclose(first.contributions(HEART[:5])[1], -second.contributions(HEART[:5])[1])
    totals, module = first.base_points + first.points(HEART).sum(axis=1), module_of(first.to_python())
    np.testing.assert_allclose(first(HEART, first.Probs)[:, 0], 1 / (1 + 2 ** (-totals / 20)))
    assert list(map(module["score"], rows_of(HEART))) == totals.tolist()
    chances = [module["predict_proba"](row)["0"] for row in rows_of(HEART)]
    np.testing.assert_allclose(chances, first(HEART, first.Probs)[:, 0])
    assert first.score_table()["probability"].is_monotonic_increasing
    assert_exports_agree(first, knocked_out(HEART, 0.2), duck=False)


def test_a_picture_marks_the_rows_leaf_even_where_it_is_cut():
    model = C45Learner(pruning="none")(KNOWN)
    frame = model.to_frame()
    for row in (0, 50, 120):
        leaf = frame.iloc[model.apply(KNOWN[row])[0]]
        assert marked(model.plot(row=KNOWN[row], max_leaves=16))[-1] == str(leaf["segment"])
    assert not marked(model.plot())


def test_a_picture_marks_the_rows_rule_or_lines(models):
    rules, card = models["rules"], models["card"]
    assert marked(rules.plot(row=KNOWN[:1]))[0] == str(rules.apply(KNOWN)[0] + 1)
    answers = card.to_frame()["answer"].iloc[card.apply(KNOWN)[0]]
    assert all(answer[:15] in " ".join(marked(card.plot(row=KNOWN[0]))) for answer in answers)
    for row, cause in ((KNOWN[:2], "a single row, not 2 rows"), (3, "the row itself")):
        with pytest.raises(ValueError, match=cause):
            rules.plot(row=row)


def test_the_class_stays_text():
    name, data = next(each for each in ODD_NAMES if "<b>" in each), odd_table()
    for model in (C45Learner(target_class=name)(data), C45RulesLearner(target_class=name, smoothing=1)(data)):
        html = model._repr_html_().replace("<span>$</span>", "$")
        assert name not in html and "&#x27;&lt;b&gt;$x$&lt;/b&gt;&#x27;" in html
        assert_exports_agree(model, data, duck=False)


def test_a_class_that_was_added_after_training_is_refused_by_name():
    data = table_of(np.arange(20.0), np.arange(20) > 9)
    model = C45Learner()(data)
    data.domain.class_var.add_value("later")
    for ask in (lambda: model.plot(target_class="later"), lambda: model.segments(data, "later")):
        with pytest.raises(ValueError, match="'later' was added to the target after training"):
            ask()
