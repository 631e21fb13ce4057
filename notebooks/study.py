"""Runs citetrace's SQL files and draws their results. Every figure is computed in the SQL."""

import os
from collections.abc import Sequence
from pathlib import Path

import duckdb
import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

ROOT = Path(__file__).resolve().parent.parent
COLOURS = ("#1f5c99", "#d9822b", "#3a9278", "#8a5fa8", "#b8475a", "#6b7580")
GREY = "#c9ced4"
STYLE = Path(__file__).resolve().with_suffix(".mplstyle")

# The views' variables, such as account="anna", since="2026-06-01" or split_by="month".
Variable = str | int | bool | list[str]


def database() -> Path:
    """CITETRACE_DB, or else the demo database."""
    path = Path(os.environ.get("CITETRACE_DB") or ROOT / "build" / "demo.duckdb")
    if not path.is_file():
        raise FileNotFoundError(f"there is no database at {path}; set CITETRACE_DB, or run `make notebooks`")
    return path


def sql(text: str, **variables: Variable) -> pd.DataFrame:
    """Runs SQL on a connection of its own, so that an open notebook never locks `citetrace ingest` out."""
    with duckdb.connect(database(), read_only=True, config={"autoinstall_known_extensions": False}) as db:
        for name, value in variables.items():
            db.execute(f'set variable "{name}" = ?', [value])
        result = db.sql(text)
        # pandas would show DuckDB's 128-bit sums as floats.
        sums = [name for name, kind in zip(result.columns, result.types, strict=True) if str(kind) == "HUGEINT"]
        return result.df().astype(dict.fromkeys(sums, "Int64"))


def report(name: str, **variables: Variable) -> pd.DataFrame:
    """Runs queries/NAME.sql, as `citetrace report NAME` does."""
    rows = sql((ROOT / "queries" / f"{name}.sql").read_text(encoding="utf-8"), **variables)
    return rows if "split_by" in variables else rows.drop(columns="split", errors="ignore")


def compare(by: str, a: str, b: str, **variables: Variable) -> pd.DataFrame:
    """Pairs two values of `by` (account, cohort, month, ...) on their shared prompts, as `citetrace compare` does."""
    return report("compare/compare", split_by=by, side_a=a, side_b=b, **variables)


def dots(rows: pd.DataFrame, label: str, rate: str, title: str, *, series: str = "") -> None:
    """Draws rates with their intervals, which are in the columns low and high."""
    rows = rows.dropna(subset=rate).astype({label: "string"}).fillna({label: "(unknown)"})
    labels = list(rows[label].unique())
    groups = list(rows.groupby(series, sort=False, dropna=False)) if series else [("", rows)]
    with plt.rc_context(fname=STYLE):
        if (axes := _rows_chart(labels, title, depth=len(groups))) is None:
            return
        for i, (name, group) in enumerate(groups):
            places = [labels.index(value) + 0.7 * ((i + 0.5) / len(groups) - 0.5) for value in group[label]]
            colour = COLOURS[i % len(COLOURS)]
            axes.hlines(places, group["low"], group["high"], color=colour, alpha=0.45, linewidth=2.5)
            axes.plot(group[rate], places, "o", color=colour, label=str(name), clip_on=False, zorder=3)
            lone = group[rate].where(group["low"].isna())
            axes.plot(lone, places, "o", color="white", markersize=3.5, clip_on=False, zorder=4)
        axes.set_xlim(0, min(1, axes.get_xlim()[1]))
        axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
        hollow = " (hollow: one prompt, so no interval)" if rows["low"].isna().any() else ""
        axes.set_xlabel(f"{rate.replace('_', ' ')}, with 95% interval{hollow}")
        _show(axes, has_legend=bool(series))


def bars(rows: pd.DataFrame, label: str, columns: Sequence[str], title: str) -> None:
    """Draws counts side by side."""
    rows = rows.dropna(subset=list(columns), how="all")
    with plt.rc_context(fname=STYLE):
        labels = list(rows[label].astype("string").fillna("(unknown)"))
        if (axes := _rows_chart(labels, title, depth=len(columns))) is None:
            return
        height = 0.8 / len(columns)
        for i, column in enumerate(columns):
            places = [row - 0.4 + (i + 0.5) * height for row in range(len(rows))]
            values = rows[column].astype(float)
            drawn = axes.barh(places, values, height, color=COLOURS[i % len(COLOURS)], label=column.replace("_", " "))
            axes.bar_label(drawn, fmt=lambda value: f"{round(value, 1):,.10g}", padding=3, fontsize=8)
        axes.margins(x=0.08)
        _show(axes, has_legend=True)


def changes(comparison: pd.DataFrame) -> None:
    """Draws each rate's change and interval over the band that noise alone would fill."""
    rows = comparison[comparison["unit"] == "rate"]
    title = f"{rows['side_b'].iloc[0]} minus {rows['side_a'].iloc[0]}" if len(rows) else "Change"
    with plt.rc_context(fname=STYLE):
        if (axes := _rows_chart(list(rows["measure"]), f"{title}, on shared prompts")) is None:
            return
        places, points = range(len(rows)), 100 * rows[["change", "low", "high", "noise"]]
        axes.barh(places, 2 * points["noise"], 0.7, -points["noise"], color=GREY, label="noise between repeats")
        axes.axvline(0, color=COLOURS[-1], linewidth=0.8)
        axes.hlines(places, points["low"], points["high"], color=COLOURS[0], linewidth=2, label="95% interval")
        axes.plot(points["change"], places, "o", color=COLOURS[0], label="change")
        axes.use_sticky_edges = False
        axes.set_xlabel("percentage points")
        _show(axes, has_legend=True)


def _rows_chart(labels: Sequence[str], title: str, depth: int = 1) -> Axes | None:
    if not labels:
        print(f"{title}: the captures in scope hold nothing to draw.")
        return None
    _, axes = plt.subplots(figsize=(8, 1.2 + len(labels) * (0.18 + 0.12 * depth)))
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.set_title(title)
    axes.grid(axis="x")
    return axes


def _show(axes: Axes, *, has_legend: bool) -> None:
    if has_legend:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    plt.show()
