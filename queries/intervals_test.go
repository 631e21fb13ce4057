package queries_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"citetrace/queries"
	"citetrace/queries/querytest"
)

func query(t *testing.T, s *querytest.Study, scope queries.Scope, text string, args ...any) *queries.Table {
	t.Helper()
	session, err := queries.Open(t.Context(), s.DB(t).DB, scope)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	table, err := session.Query(t.Context(), text, args...)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func studentT(df float64) float64 { return distuv.StudentsT{Sigma: 1, Nu: df}.Quantile(0.975) }

func TestStudentTAgreesWithGonum(t *testing.T) {
	table := query(t, new(querytest.Study), queries.Scope{},
		"select df, student_t(df)::double from (from range(1, 300) union all values (1000), (100000)) as degrees(df)")
	for _, row := range table.Rows {
		if got, want := row[1].(float64), studentT(float64(row[0].(int64))); math.Abs(got-want) > 2e-7 {
			t.Errorf("%d degrees of freedom: %.9f, want %.9f", row[0], got, want)
		}
	}
}

type cluster struct{ hits, total float64 }

// wilson follows docs/methods.md line by line.
func wilson(clusters []cluster) (low, high float64) {
	var k, n, squares, residuals float64
	for _, c := range clusters {
		k, n, squares = k+c.hits, n+c.total, squares+c.total*c.total
	}
	p, g := k/n, float64(len(clusters))
	for _, c := range clusters {
		residual := c.hits - p*c.total
		residuals += residual * residual
	}
	size := n * n / squares
	if p > 0 && p < 1 {
		size = min(n, p*(1-p)/(g/(g-1)*residuals/(n*n)))
	}
	t := studentT(g - 1)
	centre, reach := p+t*t/(2*size), t*math.Sqrt(p*(1-p)/size+t*t/(4*size*size))
	return (centre - reach) / (1 + t*t/size), (centre + reach) / (1 + t*t/size)
}

func TestIntervalsFollowTheFormula(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	cases := [][]cluster{{{0, 5}, {0, 1}}, {{3, 3}, {7, 7}, {1, 1}}, {{1, 2}, {2, 4}, {3, 6}}}
	for range 200 {
		clusters := make([]cluster, 2+random.IntN(30))
		for i := range clusters {
			total := 1 + random.IntN(9)
			clusters[i] = cluster{float64(random.IntN(total+1) * random.IntN(2)), float64(total)}
		}
		cases = append(cases, clusters)
	}
	var values []string
	for id, clusters := range cases {
		values = append(values, fmt.Sprintf("(%d, 0, 0)", id)) // an empty cluster is none
		for _, c := range clusters {
			values = append(values, fmt.Sprintf("(%d, %g, %g)", id, c.hits, c.total))
		}
	}
	table := query(t, new(querytest.Study), queries.Scope{}, `
		with cells(id, k, n) as (values `+strings.Join(values, ",")+`),
		dense as (select id, rate_low(k, n) as low, rate_high(k, n) as high, cluster_sizes(n) as whole from cells group by id)
		select low, high, share_low(k, n, whole), share_high(k, n, whole)
		from dense join cells using (id) where k > 0 or n = 0 group by id, low, high order by id`)
	for id, clusters := range cases {
		low, high := wilson(clusters)
		for i, want := range []float64{low, high, low, high} {
			if got := table.Rows[id][i].(float64); math.Abs(got-want) > 1e-6 {
				t.Errorf("%v, bound %d: %g, want %g", clusters, i, got, want)
			}
		}
	}
}

func TestOneClusterGivesNoInterval(t *testing.T) {
	var s querytest.Study
	s.Ask("anna", "p1", "reddit.com/1*", "reddit.com/2", "youtu.be/a")
	s.Ask("ben", "P1 ", "reddit.com/1", "youtu.be/a")
	querytest.Want(t, s.Report(t, "reddit-vs-youtube", queries.Scope{}), "citation_rate low high difference_low equal_weight_low",
		"0.333 - - - -", "0 - - - -")
}

func TestATurnWithNoPromptIsItsOwnCluster(t *testing.T) {
	var s querytest.Study
	s.Ask("anna", "", "reddit.com/1*", "reddit.com/2")
	s.Ask("anna", "", "reddit.com/1")
	low, high := wilson([]cluster{{1, 2}, {0, 1}})
	querytest.Want(t, s.Report(t, "reddit-vs-youtube", queries.Scope{}), "low high equal_weight_low",
		fmt.Sprintf("%.3g %.3g %.3[1]g", low, high))
}

// A spread draws one prompt's own rate around the mean. "Correlation 0.2 within
// a prompt" has two usual readings, which differ most at low rates.
type spread func(random *rand.Rand, rate float64) float64

// latent correlates the normal scores that decide whether pages are cited.
func latent(random *rand.Rand, rate float64) float64 {
	return distuv.UnitNormal.CDF((distuv.UnitNormal.Quantile(rate) + math.Sqrt(0.2)*random.NormFloat64()) / math.Sqrt(1-0.2))
}

// outcomes correlates the outcomes themselves.
func outcomes(random *rand.Rand, rate float64) float64 {
	const precision = 1/0.2 - 1
	return distuv.Beta{Alpha: rate * precision, Beta: (1 - rate) * precision, Src: random}.Rand()
}

// drawPrompt simulates 3 repeats of 1 to 10 pages each.
func drawPrompt(random *rand.Rand, rate float64) (hits, total int32) {
	for range 3 {
		for range 1 + random.IntN(10) {
			if total++; random.Float64() < rate {
				hits++
			}
		}
	}
	return hits, total
}

const coverageSQL = `
with cells as (
    select unnest($1) as study, unnest($2) as k, unnest($3) as n, unnest($4) as k2, unnest($5) as n2
),
rates as (
    select rate(k, n) as p, rate_low(k, n) as low, rate_high(k, n) as high, rate_correlation(k, n, k2, n2) as r,
        rate(k2, n2) as q, rate_low(k2, n2) as q_low, rate_high(k2, n2) as q_high
    from cells group by study
)
select avg(($6 between low and high)::int),
    avg(($7 between p - q - difference_margin(p - low, q_high - q, r) and p - q + difference_margin(high - p, q - q_low, r))::int)
from rates`

func TestIntervalsCoverTheTruth(t *testing.T) {
	const studies, prompts, otherRate = 1000, 40, 0.1
	s := new(querytest.Study)
	for _, c := range []struct {
		name          string
		spread        spread
		rate, atLeast float64
	}{
		{"latent", latent, 0.02, 0.92}, {"latent", latent, 0.2, 0.92}, {"latent", latent, 0.5, 0.92},
		{"outcomes", outcomes, 0.2, 0.92}, {"outcomes", outcomes, 0.5, 0.92},
		// The method's known weakness, which docs/methods.md states: a few prompts hold
		// nearly all the hits, and a study that misses them cannot see the clustering.
		{"outcomes", outcomes, 0.02, 0.86},
	} {
		random := rand.New(rand.NewPCG(2, 2))
		var columns [5][]int32
		for i := range int32(studies * prompts) {
			k, n := drawPrompt(random, c.spread(random, c.rate))
			k2, n2 := drawPrompt(random, c.spread(random, otherRate))
			for j, value := range []int32{i / prompts, k, n, k2, n2} {
				columns[j] = append(columns[j], value)
			}
		}
		row := query(t, s, queries.Scope{}, coverageSQL, columns[0], columns[1], columns[2], columns[3], columns[4], c.rate, c.rate-otherRate).Rows[0]
		rate, difference := row[0].(float64), row[1].(float64)
		t.Logf("%s, rate %g: the interval covers %g, that of the difference %g", c.name, c.rate, rate, difference)
		if rate < c.atLeast || difference < 0.92 || max(rate, difference) > 0.98 {
			t.Errorf("%s, rate %g: coverage is out of bounds", c.name, c.rate)
		}
	}
}
