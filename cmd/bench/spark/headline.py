"""The two headline reports, computed by Spark from citetrace's Parquet export.

usage: spark-submit headline.py EXPORT_FOLDER OUT_FOLDER [ENGINE]

Writes pipeline-shares.json and reddit-vs-youtube.json, with the columns of
`citetrace report NAME --format json`. docs/methods.md gives the formulas.
Only a few sums per row of a report ever reach the driver.
"""

import json
import math
import pathlib
import sys
from dataclasses import dataclass
from typing import Any

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F
from scipy.stats import t as student_t

Row = dict[str, Any]


@dataclass
class Rate:
    """A rate over clusters of pages, with its 95% interval."""

    hits: float
    total: float
    clusters: int
    squared_totals: float
    squared_residuals: float

    @property
    def value(self) -> float:
        return self.hits / self.total

    def bound(self, side: int) -> float | None:
        """Wilson's lower (-1) or upper (1) bound at the effective size."""
        if self.clusters < 2:
            return None
        p = self.value
        if 0 < p < 1:
            variance = self.clusters / (self.clusters - 1) * self.squared_residuals / self.total**2
            size = p * (1 - p) / max(variance, p * (1 - p) / self.total)
        else:
            size = self.total**2 / self.squared_totals
        w = float(student_t.ppf(0.975, self.clusters - 1)) ** 2 / size
        return min(1, max(0, (p + w / 2 + side * math.sqrt(w * p * (1 - p) + w * w / 4)) / (1 + w)))


def columns(rate: Rate | None, name: str, prefix: str = "") -> Row:
    values = (rate.value, rate.bound(-1), rate.bound(1)) if rate else (None, None, None)
    return dict(zip((name, prefix + "low", prefix + "high"), values, strict=True))


def with_residuals(clusters: DataFrame, key: str, hits: str, total: str) -> DataFrame:
    """Takes one row per key and cluster; names its hits k, its total n, and k - p * n its residual."""
    rows = clusters.select(key, "cluster_id", F.col(hits).alias("k"), F.col(total).alias("n")).where("n > 0")
    overall = rows.groupBy(key).agg((F.sum("k") / F.sum("n")).alias("p"))
    return rows.join(overall, key).withColumn("residual", F.expr("k - p * n"))


def rates(clusters: DataFrame, key: str, hits: str, total: str) -> dict[str, Rate]:
    sums = map(F.expr, ("sum(k)", "sum(n)", "count(*)", "sum(n * n)", "sum(residual * residual)"))
    return {row[0]: Rate(*row[1:]) for row in with_residuals(clusters, key, hits, total).groupBy(key).agg(*sums).collect()}


def by_cluster(pages: DataFrame, key: str, weigh_within: list[str]) -> DataFrame:
    """Counts pages by key and cluster: plainly, and weighted so that every account counts alike."""
    accounts = pages.groupBy(*weigh_within, "account").count()
    mean_inverse = F.avg(1 / F.col("count")).over(Window.partitionBy(*weigh_within))
    weights = accounts.withColumn("weight", 1 / (F.col("count") * mean_inverse))
    sums = ("count(*) as pages", "count_if(is_cited) as cited", "count_if(is_lead) as lead_cited",
            "sum(weight) as weighted", "sum(if(is_cited, weight, 0)) as weighted_cited")
    return pages.join(weights, [*weigh_within, "account"]).groupBy(key, "cluster_id").agg(*map(F.expr, sums))


def fetched_pages(spark: SparkSession, folder: str, engine: str) -> DataFrame:
    def table(name: str) -> DataFrame:
        return spark.read.parquet(f"{folder}/{name}").where(F.col("engine") == engine)

    turns = table("records").where("is_in_scope and not is_bare_search").selectExpr(
        "record_id", "account", "cluster_id", "status = 'complete' and has_result_list as is_rated")
    leads = table("citations").where("role = 'lead'").selectExpr("record_id", "page", "true as is_lead").distinct()
    pages = table("sources").where("is_fetched").join(turns, "record_id").join(leads, ["record_id", "page"], "left")
    return pages.select("engine", "account", "cluster_id", "is_rated", "platform", "result_source", "is_cited", "is_lead")


def pipeline_shares(pages: DataFrame) -> list[Row]:
    parts = by_cluster(pages.where("result_source is not null"), "result_source", ["engine"])
    wholes = parts.groupBy("cluster_id").agg(*(F.sum(c).alias("all_" + c) for c in ("pages", "cited", "weighted")))
    # A prompt counts towards every label's interval, also those that it never met.
    grid = wholes.crossJoin(parts.select("result_source").distinct())
    clusters = grid.join(parts, ["result_source", "cluster_id"], "left").fillna(0).cache()
    fetched, cited, weighted = (rates(clusters, "result_source", c, "all_" + c) for c in ("pages", "cited", "weighted"))

    counts = ("count(*) as sources", "count_if(is_cited) as cited", "count(distinct cluster_id) as prompts")
    rows = []
    for row in pages.groupBy("result_source", "engine").agg(*map(F.expr, counts)).collect():
        label = row.result_source
        rows.append(row.asDict()
                    | {"labelled": fetched[label].total if label in fetched else None}
                    | {"labelled_cited": cited[label].total if label in cited else None}
                    | columns(fetched.get(label), "share")
                    | columns(cited.get(label), "cited_share", "cited_")
                    | columns(weighted.get(label), "equal_weight_share", "equal_weight_"))
    return sorted(rows, key=lambda row: (row["result_source"] is None, -row["sources"], row["result_source"]))


def difference(this: Rate, other: Rate | None, covariation: float) -> Row:
    """Newcombe's interval for two rates that were measured on the same clusters."""
    row: Row = {"difference": other and this.value - other.value, "difference_low": None, "difference_high": None}
    if other is None:
        return row
    spread = this.squared_residuals * other.squared_residuals
    correlation = covariation / math.sqrt(spread) if spread > 1e-9 else 0
    for name, side in (("difference_low", -1), ("difference_high", 1)):
        own_bound, other_bound = this.bound(side), other.bound(-side)
        if own_bound is not None and other_bound is not None:
            a, b = abs(own_bound - this.value), abs(other_bound - other.value)
            row[name] = row["difference"] + side * math.sqrt(abs(a * a + b * b - 2 * correlation * a * b))
    return row


def reddit_vs_youtube(pages: DataFrame) -> list[Row]:
    pages = pages.where("is_rated and is_cited is not null and platform in ('Reddit', 'YouTube')")
    clusters = by_cluster(pages, "platform", ["platform"]).cache()
    cited, lead = (rates(clusters, "platform", hits, "pages") for hits in ("cited", "lead_cited"))
    weighted = rates(clusters, "platform", "weighted_cited", "weighted")
    paired = with_residuals(clusters, "platform", "cited", "pages").groupBy("cluster_id").pivot("platform", ["Reddit", "YouTube"])
    covariation = paired.sum("residual").selectExpr("coalesce(sum(Reddit * YouTube), 0)").collect()[0][0]

    accounts = pages.groupBy("platform", "engine", "account").count().groupBy("platform", F.col("engine").alias("engines"))
    rows = []
    for row in sorted(accounts.agg(F.count("*").alias("accounts"), F.max("count").alias("top_account_pages")).collect()):
        rate, other = cited[row.platform], cited.get("YouTube" if row.platform == "Reddit" else "Reddit")
        rows.append(row.asDict()
                    | {"fetched": rate.total, "cited": rate.hits, "lead_cited": lead[row.platform].hits, "prompts": rate.clusters}
                    | columns(rate, "citation_rate")
                    | difference(rate, other, covariation)
                    | columns(lead[row.platform], "lead_rate", "lead_")
                    | columns(weighted[row.platform], "equal_weight_rate", "equal_weight_"))
    return rows


def main(export: str, out: str, engine: str = "chatgpt") -> None:
    spark = SparkSession.builder.appName("citetrace headline reports").getOrCreate()
    pages = fetched_pages(spark, export, engine).cache()
    pathlib.Path(out).mkdir(parents=True, exist_ok=True)
    for name, report in (("pipeline-shares", pipeline_shares), ("reddit-vs-youtube", reddit_vs_youtube)):
        pathlib.Path(out, name + ".json").write_text(json.dumps(report(pages), indent=2) + "\n")
    spark.stop()


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
