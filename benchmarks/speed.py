"""Times the add-on beside its peers, and refreshes its tables in speed in doc/results.md.

    python benchmarks/speed.py FOLDER [PART ...]

FOLDER holds data sets in Orange's formats, named as in doc/results.md. Sets that it lacks are left out. So
are J48 without Debian's weka package, YDF without the Python package ydf, and C5.0 without R's package C50. Memory is
measured on Linux only. Run nothing else meanwhile.
"""

import speed_first_fits
import speed_kinds
import speed_peers
import speed_scale
import speed_searches
import speed_waits
from workbench import run_command

PARTS = {
    "peers": speed_peers.fitting_and_predicting,
    "kinds": speed_kinds.three_kinds,
    "scale": speed_scale.many_rows,
    "search-times": speed_searches.beside_a_grid,
    "search-scale": speed_searches.large_tables,
    "waits": speed_waits.waits,
    "first-fits": speed_first_fits.first_fits,
}


def main(arguments=None):
    run_command(__doc__, PARTS, arguments)


if __name__ == "__main__":
    main()
