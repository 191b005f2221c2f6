"""Orange's Save Data writes ARFF, and shows what the writer has to say."""

from Orange.data import Domain, Table
from Orange.widgets.data.owsave import OWSave

from orangecontrib.c45.formats import ArffReader

IRIS = Table("iris")


def test_save_data_offers_arff_and_shows_changes_and_refusals(ui, tmp_path):
    widget, path = ui.create_widget(OWSave), tmp_path / "iris.arff"

    def save(table):
        ui.send_signal(widget.Inputs.data, table, widget=widget)
        widget.filter, widget.filename = "Weka ARFF (*.arff)", str(path)
        assert widget.valid_filters()[widget.filter] is ArffReader
        widget.save_file()
        return "\n".join(map(str, widget.Error.active))

    assert save(IRIS.to_sparse()) == "" and (Table(str(path)).X == IRIS.X).all()
    first, second = IRIS.domain.attributes[:2]
    said = save(IRIS.transform(Domain([first], IRIS.domain.class_var, [second])))
    assert "The file was saved" in said and "'sepal width' will be read as" in said
    assert "no columns" in save(IRIS.transform(Domain([])))
    assert Table(str(path)).X.shape == (150, 2)
