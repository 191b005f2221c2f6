"""A workflow that a release saved must always open, with every widget's settings. Never make a fixture anew."""

import ast
from pathlib import Path
from xml.etree import ElementTree

import pytest
from workflow_harness import Workflow

from orangecontrib.c45 import C45Learner

FIXTURES = Path(__file__).parents[1] / "fixtures"


def settings_in(path):
    root = ElementTree.parse(path).getroot()
    titles = {node.get("id"): node.get("title") for node in root.iter("node")}
    return {titles[entry.get("node_id")]: ast.literal_eval(entry.text) for entry in root.iter("properties")}


@pytest.fixture(scope="module", params=["workflow-v1.ows", "0c1efe5/workflow.ows"])
def path(request):
    return FIXTURES / request.param


@pytest.fixture(scope="module")
def flow(path):
    with Workflow(path) as flow:
        yield flow


def test_it_opens_whole_and_runs(flow):
    assert (len(flow.scheme.nodes), len(flow.scheme.links)) == (7, 7)
    assert flow.messages() == {}
    for link in flow.scheme.links:
        assert None not in flow.scheme.signal_manager.link_contents(link).values()


@pytest.mark.parametrize("title", settings_in(FIXTURES / "workflow-v1.ows"))
def test_each_widget_keeps_its_settings(flow, path, title):
    widget, stored = flow[title], settings_in(path)[title]
    settings = widget.settingsHandler.pack_data(widget)
    assert stored.pop("__version__") == 1
    assert {name: settings[name] for name in stored} == stored


def test_the_settings_take_effect(flow):
    growing = {"criterion": "gain", "splits": "binary", "min_cases": 3, "max_depth": 6}
    model = flow["C4.5"].model
    assert (model.name, len(model.instances)) == ("Mine", 240)
    assert model.options == C45Learner("ccp", "any", alpha=0.002, laplace=True, record=True, **growing).options
    assert flow["Pruning Inspector"].inspection.model.options.confidence == 0.05
