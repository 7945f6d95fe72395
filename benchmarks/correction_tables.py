"""The headers and rows of the tables on corrected trees, for tables.py."""

from statistics import fmean

from base_tables import results


def curves():
    """Each language's LAS by the number of trees, and then their mean."""
    found = {
        lang: {int(trees): scores["las"] for trees, scores in result["curve"].items()}
        for lang, result in results("corrections").items()
    }
    sizes = next(iter(found.values()))
    return found | {"Mean": {n: fmean(x[n] for x in found.values()) for n in sizes}}


def curve():
    found = curves()
    rows = [[name, *(f"{x:.1f}" for x in own.values())] for name, own in found.items()]
    return ["Trees", *map(str, found["Mean"])], rows


def choice():
    found = [result["choice"] for result in results("corrections").values()]
    rows = []
    for name in found[0]:
        gains = [fmean(own[name]) - fmean(own["random"]) for own in found]
        las = f"{fmean(fmean(own[name]) for own in found):.1f}"
        wins = f"{sum(gain > 0 for gain in gains)} of {len(gains)}"
        rows.append(
            ["At random", las, "", ""]
            if name == "random"
            else [f"`--{name}`", las, f"{fmean(gains):+.1f}", wins]
        )
    return ["Choice", "Mean LAS", "Gain", "Languages in which it wins"], rows
