#!/bin/sh
# Runs headline.py in a local Spark on the Parquet export of sample-data, and compares it with citetrace's reports.
set -eu
cd "$(dirname "$0")/../../.."

cmd/bench/install.sh build/spark python=3.12 pyspark=4.1.2 openjdk=21 scipy
make --silent build
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

export CITETRACE_DB="$work/sample.duckdb"
bin/citetrace ingest sample-data >/dev/null
bin/citetrace export --format parquet -o "$work/tables"

export PATH="$PWD/build/spark/bin:$PATH" JAVA_HOME="$PWD/build/spark/lib/jvm" SPARK_LOCAL_IP=127.0.0.1
spark-submit --master 'local[2]' \
    --conf spark.driver.host=127.0.0.1 --conf spark.driver.bindAddress=127.0.0.1 --conf spark.ui.enabled=false \
    --conf spark.sql.shuffle.partitions=2 --conf spark.sql.warehouse.dir="$work/warehouse" \
    cmd/bench/spark/headline.py "$work/tables" "$work/spark" >"$work/spark.log" 2>&1 || {
    cat "$work/spark.log" >&2
    exit 1
}

for report in pipeline-shares reddit-vs-youtube; do
    bin/citetrace report "$report" --format json >"$work/$report.json"
    python cmd/bench/spark/compare.py "$work/$report.json" "$work/spark/$report.json"
done
