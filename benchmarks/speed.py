"""Times the add-on beside its peers, and refreshes the manual's performance page.

    python benchmarks/speed.py FOLDER [PART ...]

FOLDER holds data sets in Orange's formats, named as in doc/performance.md. Sets that it lacks are left out. So
are J48 without Debian's weka package, YDF without the Python package ydf, and C5.0 without R's package C50. Memory is
measured on Linux only. Run nothing else meanwhile.
"""

import speed_explaining
import speed_kinds
import speed_peers
import speed_placing
import speed_scale
import speed_studies
import speed_waits
from workbench import run_command

PARTS = {
    "peers": speed_peers.fitting_and_predicting,
    "stages": speed_peers.simplifying,
    "kinds": speed_kinds.three_kinds,
    "sparse": speed_kinds.sparse_tables,
    "scale": speed_scale.many_rows,
    "shapes": speed_scale.odd_shapes,
    "waits": speed_waits.waits,
    "placing": speed_placing.placing,
    "explaining": speed_explaining.explaining,
    "studies": speed_studies.against_cross_validation,
}


def main(arguments=None):
    run_command(__doc__, PARTS, arguments)


if __name__ == "__main__":
    main()
