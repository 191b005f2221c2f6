"""Simplifies a grown tree by the procedures of Ruggieri (2012).

`simplify` sets the work up and drives it. `accumulate` is the paper's Fig. 2, `bottom_up` its Fig. 3 and `top_down` its
Fig. 4, and a comment such as 3.12 gives a figure's line. `grafting` is the fragment that the last two share.
"""
