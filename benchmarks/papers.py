"""Reruns the papers' experiments and the comparison with other trees, and refreshes the manual's tables and figures.

    python benchmarks/papers.py FOLDER [PART ...]

FOLDER holds data sets in Orange's formats, named as in doc/results.md. Sets that it lacks are left out.
"""

import method_choice
import papers_hall
import papers_ruggieri
import peers
import rare_classes
from workbench import run_command

PARTS = {
    "ruggieri-tables": papers_ruggieri.tables,
    "ruggieri-fig6": papers_ruggieri.scalability,
    "hall-fig1": papers_hall.structureless_growth,
    "hall-fig2-3": papers_hall.best_factors,
    "hall-fig4": papers_hall.real_growth,
    "factors": method_choice.on_real_data,
    "methods": method_choice.all_methods,
    "peers": peers.beside_peers,
    "probabilities": rare_classes.on_small_sets,
    "loans": rare_classes.on_german_credit,
    "thinned": rare_classes.on_thinned_sets,
}


def main(arguments=None):
    run_command(__doc__, PARTS, arguments)


if __name__ == "__main__":
    main()
