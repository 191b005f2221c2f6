"""The benchmarks' command line: where they get their data, and how they write into the manual."""

import argparse
import io
import pickle
import re
import time
import warnings
from dataclasses import dataclass
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
from Orange.data import ContinuousVariable, Table
from PIL import Image

from orangecontrib.c45 import compare
from orangecontrib.c45.synthetic import quest

FORMATS = (".tab", ".arff", ".csv")
#: The subfolder of tables about customers and patients, with weak signals and rare classes.
FIELD = "field"
#: Only autos.py takes these and the field sets, since not all the peers have recorded figures for them.
FURTHER = ("autos", "vehicle")
GENERATED = {
    "quest5": lambda: quest(100_000, 5, class_share=0.2),
    "quest7": lambda: quest(1_000_000, 7, class_share=0.1),
}


@dataclass
class Workbench:
    folder: Path
    only: list[str] | None
    keep: Path | None
    doc: Path

    def files(self, subfolder=""):
        paths = sorted((self.folder / subfolder).glob("*.*"))
        return {path.name.split(".")[0]: path for path in paths if path.name.removesuffix(".gz").endswith(FORMATS)}

    def usual(self):
        return [name for name in self.files() if name not in FURTHER]

    def present(self, names):
        known = self.files() | self.files(FIELD) | self.files("numeric") | GENERATED
        return [name for name in names if name in known and (self.only is None or name in self.only)]

    def load(self, name):
        table = (
            GENERATED[name]()
            if name in GENERATED
            else Table(str((self.files() | self.files(FIELD) | self.files("numeric"))[name]))
        )
        table.name = name
        return table

    def each(self, names, experiment):
        """The experiment's result on each of the sets that is present."""
        results = {}
        for name in self.present(names):
            kept = self.keep and self.keep / f"{experiment.__module__}.{experiment.__name__}-{name}.pickle"
            if kept and kept.exists():
                results[name] = pickle.loads(kept.read_bytes())
                continue
            start = time.monotonic()
            results[name] = experiment(self.load(name))
            print(f"  {name}: {time.monotonic() - start:.1f} s", flush=True)
            if kept:
                self.keep.mkdir(parents=True, exist_ok=True)
                kept.write_bytes(pickle.dumps(results[name]))
        return results

    def write_table(self, name, rows, text_columns=1, page="results.md"):
        """Replaces what stands between the page's two marks of that name. `rows` are mappings of titles to cells."""
        rule = ["---" if column < text_columns else "--:" for column in range(len(rows[0]))]
        lines = [list(rows[0]), rule, *(row.values() for row in rows)]
        table = "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
        path, start, end = self.doc / page, f"<!-- table: {name} -->", "<!-- end of table -->"
        pattern = re.compile(f"{start}.*?{end}", re.DOTALL)
        text, count = pattern.subn(lambda _: f"{start}\n\n{table}\n\n{end}", path.read_text(encoding="utf-8"))
        if count != 1:
            raise ValueError(f"{path} must hold {start} and {end} once.")
        path.write_text(text, encoding="utf-8")
        print(f"\n{name}\n{table}\n")

    def write_figure(self, name, figure):
        for panel in figure.axes:
            panel.spines[["top", "right"]].set_visible(False)
        picture = io.BytesIO()
        figure.savefig(picture, dpi=90)
        plt.close(figure)
        (self.doc / "images").mkdir(exist_ok=True)
        small = Image.open(picture).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
        small.save(self.doc / "images" / f"{name}.png", optimize=True)


def compare_by_rows(data, learners, **options):
    """`compare` with copies of a row in different folds, as the papers have those of KDD Cup 99."""
    numbered = data.add_column(ContinuousVariable("row number"), np.arange(len(data)), to_metas=True)
    numbered.name = data.name
    return compare(numbered, learners, groups="row number", **options)


def count(nodes):
    """A mean size, as precise as Ruggieri prints it."""
    return f"{nodes:,.0f}" if nodes >= 100 else f"{nodes:.1f}"


def run_command(description, parts, arguments=None):
    """Runs the parts that the command line names. Each is a function of a Workbench."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="the folder of data sets")
    parser.add_argument("parts", nargs="*", metavar="part", help=f"{', '.join(parts)}; by default all")
    parser.add_argument("--sets", nargs="+", metavar="NAME", help="only these data sets")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep each set's results here, and resume from them"
    )
    parser.add_argument("--doc", type=Path, default=Path(__file__).parents[1] / "doc", help="the manual to refresh")
    options = parser.parse_args(arguments)
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")

    matplotlib.use("agg")
    warnings.filterwarnings("ignore", ".*fewer cases than")
    warnings.filterwarnings("ignore", "The tree is a single leaf")
    bench = Workbench(options.folder, options.sets, options.keep, options.doc)
    for part in options.parts or parts:
        start = time.monotonic()
        parts[part](bench)
        print(f"{part}: {time.monotonic() - start:.0f} s", flush=True)
