package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"citetrace/queries"
)

// Each report runs whole and under one split, so that all splits are tried.
func TestEveryReportRunsOnTheSampleStudy(t *testing.T) {
	db := filepath.Join(t.TempDir(), "sample.duckdb")
	if _, stderr, code := citetrace(t, "ingest", "--db", db, "../../sample-data"); code != exitOK {
		t.Fatal(stderr)
	}
	for i, report := range queries.Reports() {
		by := queries.Splits()[i%len(queries.Splits())]
		for _, split := range [][]string{nil, {"--by", by}} {
			stdout, stderr, code := citetrace(t, append([]string{"report", report.Name, "--db", db, "--format", "json"}, split...)...)
			var rows []map[string]any
			if err := json.Unmarshal([]byte(stdout), &rows); err != nil || code != exitOK {
				t.Fatalf("%s %v exits %d: %s%v", report.Name, split, code, stderr, err)
			}
			// The sample's brand list has every name that its answers mark.
			if len(rows) == 0 && split == nil && report.Name != "unlisted-brands" {
				t.Errorf("%s is empty: %s", report.Name, stderr)
			}
			for _, row := range rows {
				if _, ok := row[by]; !ok && split != nil {
					t.Fatalf("%s --by %s has no such column", report.Name, by)
				}
				checkIntervals(t, report.Name, row)
			}
		}
	}
}

func checkIntervals(t *testing.T, report string, row map[string]any) {
	t.Helper()
	for name, value := range row {
		prefix, isLow := strings.CutSuffix(name, "low")
		low, isKnown := value.(float64)
		if high, ok := row[prefix+"high"].(float64); isLow && isKnown && (!ok || low >= high || low < -1 || high > 1) {
			t.Errorf("%s: %s is %g, and its other bound %v", report, name, low, row[prefix+"high"])
		}
	}
}
