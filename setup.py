"""Packaging of the add-on, with the build step that puts the icons and the manual beside the widgets."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import find_namespace_packages, setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).parent

# CI tests exactly these lower bounds, which admit the versions in Orange's official installers.
REQUIREMENTS = [
    "orange3>=3.40.0",
    "orange-widget-base>=4.25.0",
    "orange-canvas-core>=0.2.5",
    "anyqt>=0.2.0",
    "numba>=0.61.0",
    "llvmlite>=0.44.0",
    "numpy>=2.1.0",
    "scipy>=1.13.0",
    "scikit-learn>=1.5.1",
    "pandas>=2.2.2",
    "narwhals>=2.0.1",
    "joblib>=1.4.0",
    "filelock>=3.13.1",
    "matplotlib>=3.9.0",
    "pyqtgraph>=0.13.7",
    "sqlglot>=26.0.0",
]

# Later releases have no wheels for Intel Macs, and pip would try to build LLVM's bindings there.
INTEL_MAC = "sys_platform == 'darwin' and platform_machine == 'x86_64'"
CAPS = [f"numba<=0.62.1; {INTEL_MAC}", f"llvmlite<=0.45.1; {INTEL_MAC}"]

DASK = ["dask[distributed]"]
DATABASES = ["duckdb", "psycopg[binary]", "psycopg2-binary", "pymysql", "sqlalchemy>=2"]
# Only the newest environment gets these, since PMML is written without any library.
PMML_ENGINES = ["jpmml-evaluator", "pypmml"]
FRAMES = ["polars", "pyarrow"]
DOC = ["sphinx>=8", "myst-parser>=4", "furo"]  # also the build's requirements, in pyproject.toml
TEST = ["pytest>=8", "pytest-xdist", "hypothesis", "ipython", *DATABASES, *FRAMES, *DASK]

EXTRAS = {
    # Orange's users have a Qt binding already, and scripts need none.
    "pyqt6": ["PyQt6>=6.5", "PyQt6-WebEngine>=6.5"],
    "pyqt5": ["PyQt5>=5.15.11,!=5.15.12", "PyQtWebEngine>=5.15.7"],  # 5.15.12 crashes on importing Orange
    "dask": DASK,
    "test": TEST,
    "dev": [*TEST, *PMML_ENGINES, *DOC, "build", "coverage", "import-linter", "mypy", "ruff"],
}


class BuildWithIconsAndHelp(build_py):
    """Put icons/ and the manual, as HTML, in the widgets package, where the canvas looks for them."""

    def run(self) -> None:
        super().run()
        widgets = (ROOT if self.editable_mode else Path(self.build_lib)) / "orangecontrib" / "c45" / "widgets"
        with tempfile.TemporaryDirectory() as built:
            sphinx = [sys.executable, "-m", "sphinx", "-M", "html", str(ROOT / "doc"), built, "--quiet"]
            subprocess.run(sphinx, check=True)
            for source, name in ((ROOT / "icons", "icons"), (Path(built, "html"), "help")):
                shutil.rmtree(widgets / name, ignore_errors=True)
                shutil.copytree(source, widgets / name)


setup(
    name="Orange3-C45",
    version="0.2.0",
    description="Small, accurate decision trees and rule lists, and the real C4.5 with its pruning",
    # Orange's add-on dialog shows this. The README's relative links and its picture would be broken there.
    long_description=(ROOT / "DESCRIPTION.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license_expression="GPL-3.0-or-later",
    license_files=["LICENSE"],
    keywords=["orange3 add-on", "C4.5", "decision tree", "pruning", "grafting"],
    classifiers=[
        "Environment :: Plugins",
        "Intended Audience :: Education",
        "Intended Audience :: Science/Research",
        "Operating System :: OS Independent",
        "Programming Language :: Python :: 3",
        "Topic :: Scientific/Engineering :: Artificial Intelligence",
    ],
    # orangecontrib has no __init__.py, because every add-on shares it.
    packages=find_namespace_packages(
        include=["orangecontrib", "orangecontrib.c45", "orangecontrib.c45.*"],
        exclude=["*.widgets.icons", "*.widgets.help", "*.widgets.help.*"],
    ),
    # This makes an editable install a plain path. Setuptools' import hook would lose to the folders of Numba's cache
    # that an uninstalled wheel leaves behind, and give an empty package.
    package_dir={"": "."},
    package_data={"orangecontrib.c45.workflows": ["*.ows", "*.tab"]},
    python_requires=">=3.11",
    install_requires=REQUIREMENTS + CAPS,
    extras_require=EXTRAS,
    entry_points={
        "orange3.addon": ["c45 = orangecontrib.c45"],
        "orange.widgets": ["C4.5 = orangecontrib.c45.widgets"],
        "orange.widgets.tutorials": ["c45 = orangecontrib.c45.workflows"],
        "orange.canvas.help": ["html-index = orangecontrib.c45.widgets:WIDGET_HELP_PATH"],
    },
    cmdclass={"build_py": BuildWithIconsAndHelp},
)
