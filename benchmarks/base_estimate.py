"""Fits the line from a base's confidence to its LAS, for spacy_xling/base/estimate.py.

    python benchmarks/base_estimate.py

It reads what unseen.py has written for the tuning languages and the left-out sources:

    tuning, tuning-xlmr   rounds=0 and each `encoder`, on the tuning languages but de
    left-out              rounds=0 and a `base_path`, on mt, sme and wo. That base has
                          learned from a quarter as many words of the other sources.
"""

from statistics import fmean, linear_regression

from base_tables import results

RUNS = "tuning", "tuning-xlmr", "left-out"


def fit():
    """The slope, the intercept, and the mean error."""
    found = [result for run in RUNS for result in results(run).values()]
    points = [(result["confidence"], result["before"]["las"]) for result in found]
    slope, intercept = linear_regression(*zip(*points))
    return slope, intercept, fmean(abs(slope * x + intercept - y) for x, y in points)


if __name__ == "__main__":
    print("Slope {:.2f}, intercept {:.1f}, mean error {:.1f}".format(*fit()))
