"""A stored workflow with C4.5 Rules, Explain Rows and Load JSON Model must always open. Never make it anew."""

import ast
from pathlib import Path
from xml.etree import ElementTree

import pytest
from workflow_harness import Workflow, wait_until

PATH = Path(__file__).parents[1] / "fixtures" / "workflow-rules-v1.ows"


@pytest.fixture(scope="module")
def flow():
    with Workflow(PATH) as flow:
        yield flow


def test_it_opens_whole_and_runs(flow):
    assert (len(flow.scheme.nodes), len(flow.scheme.links)) == (6, 5)
    assert flow.messages() == {}
    for link in flow.scheme.links:
        assert None not in flow.scheme.signal_manager.link_contents(link).values()


@pytest.mark.parametrize("title", ["C4.5 Rules", "Explain Rows", "Tree Export"])
def test_each_widget_keeps_its_settings(flow, title):
    root = ElementTree.parse(PATH).getroot()
    number = root.find(f".//node[@title='{title}']").get("id")
    stored = ast.literal_eval(root.find(f".//properties[@node_id='{number}']").text)
    settings = flow[title].settingsHandler.pack_data(flow[title])
    assert stored.pop("__version__") == 1
    assert {name: settings[name] for name in stored} == stored


def test_the_settings_take_effect(flow):
    options, explainer = flow["C4.5 Rules"].model.options, flow["Explain Rows"]
    assert (options.max_rules, options.max_depth, options.confidence, options.smoothing) == (4, 2, 0.1, 3)
    assert len(flow["C4.5 Rules"].table.selected_places()) == 1
    wait_until(lambda: explainer.shown)
    assert explainer.chart.title == "Row 8: contributions to the probability of 1"
    assert Path(flow["Load JSON Model"].last_path()) == PATH.parent / "models" / "heart_disease-v1.json"
    assert flow["Tree Export"].text == flow["C4.5 Rules"].model.to_sql(plain=True, dialect="postgres")
