import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="module", autouse=True)
def _spare_the_collector():
    """Orange's widget tests collect garbage again and again. This keeps them from looking through all the libraries."""
    gc.freeze()


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets and reference results, which is not part of the project."""
    folder = Path(os.environ.get("C45_SHARED", Path(__file__).parents[2] / "shared"))
    if not folder.is_dir():
        pytest.skip(f"needs the shared data: {folder} is absent (set C45_SHARED)")
    return folder.resolve()
