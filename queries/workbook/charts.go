package workbook

import (
	"cmp"
	"math"
	"slices"

	"github.com/mattn/go-runewidth"

	"citetrace/queries/workbook/sheet"
)

const (
	// Past this many, a chart is no longer read at a glance. The tables have the rest.
	mostBars, firstBars = 12, " (first 12)"
	labelWidth          = 34
	withInterval        = ", with 95% interval"
)

// A plot says which columns of some rows a chart draws.
type plot struct {
	title, axis string
	labels      []string // the columns that name a row
	value       string
	// part and whole, when given, are the counts that a label shows.
	part, whole string
}

// pipelineColor keeps each pipeline to one colour on every sheet. Labels that
// are new to us share the spare ones out by size, and the smallest are grey.
func (s *study) pipelineColor(label string) sheet.Color {
	colors := map[string]sheet.Color{"bright": sheet.Orange, "labrador": sheet.Green, "oxylabs": sheet.Purple, "serp": sheet.Sky}
	spare := []sheet.Color{sheet.Blue, sheet.Red, sheet.Navy}
	for _, other := range s.report("pipeline-shares", cut{}).distinct("result_source") {
		if colors[other] == "" && len(spare) > 0 {
			colors[other], spare = spare[0], spare[1:]
		}
	}
	return cmp.Or(colors[label], sheet.Grey)
}

func (p plot) category(r row) string {
	label := r.label(p.labels[0])
	for _, name := range p.labels[1:] {
		if r.has(name) {
			label += " · " + r.label(name)
		}
	}
	label = runewidth.Truncate(label, labelWidth*len(p.labels), "…")
	if p.part != "" {
		label += " (" + r.outOf(p.part, p.whole) + ")"
	}
	return label
}

func point(r row, name string) sheet.Point {
	e := r.estimate(name)
	return sheet.Point{Value: e.value, Low: e.low, High: e.high}
}

func (p plot) frame(kind sheet.ChartKind, list rows) sheet.Chart {
	chart := sheet.Chart{Kind: kind, Title: p.title, Axis: p.axis}
	if first := list.first(); first.exists() && first.of.index(p.value) >= 0 {
		chart.Format = formatOf(first.of.Columns[first.of.Index(p.value)])
	}
	return chart
}

// bars draws a bar for each of the leading rows, with whiskers if it has an interval.
func (p plot) bars(list rows) sheet.Chart {
	list = list.having(p.value)
	shown := list.shown(p.labels[0])
	switch {
	case len(shown) < len(list):
		p.title += " (some withheld)"
	case len(shown) > mostBars:
		p.title += firstBars
	}
	chart, series := p.frame(sheet.Bars, shown), sheet.Series{Name: p.axis, Color: sheet.Blue}
	for _, r := range shown.leading(mostBars) {
		bar := point(r, p.value)
		if p.labels[0] == "result_source" {
			bar.Color = r.of.study.pipelineColor(r.label("result_source"))
		}
		chart.Categories, series.Points = append(chart.Categories, p.category(r)), append(series.Points, bar)
	}
	chart.Series = []sheet.Series{series}
	if chart.HasWhiskers() {
		chart.Axis += withInterval
		markMissingIntervals(&chart)
	}
	return chart
}

// markMissingIntervals keeps a bar without whiskers from looking the most certain.
func markMissingIntervals(chart *sheet.Chart) {
	note := ""
	for i, bar := range chart.Series[0].Points {
		if math.IsNaN(bar.Low) && bar.Color == "" {
			chart.Series[0].Points[i].Color, note = sheet.Grey, " (grey: one prompt, so none)"
		}
	}
	chart.Axis += note
}

// paired draws a paler bar for a second column above each bar.
func (p plot) paired(list rows, name string, beside column) sheet.Chart {
	chart := p.bars(list)
	p.value = beside.name
	pale := sheet.Series{Name: beside.header, Color: sheet.Grey}
	for _, r := range list.shown(p.labels[0]).leading(len(chart.Categories)) {
		pale.Points = append(pale.Points, point(r, beside.name))
	}
	chart.Series[0].Name = name
	chart.Series = append([]sheet.Series{pale}, chart.Series...)
	return chart
}

// stacked draws how each label's shares divide among the pipelines.
func (p plot) stacked(list rows) sheet.Chart {
	list = list.having(p.value)
	categories := list.distinct(p.labels[0])
	if len(categories) > mostBars {
		p.title, categories = p.title+firstBars, categories[:mostBars]
	}
	chart := p.frame(sheet.Stacked, list)
	chart.Categories = categories
	names := list.distinct("result_source")
	slices.Sort(names)
	for _, name := range names {
		own := list.where("result_source", name)
		series := sheet.Series{Name: name, Color: own.first().of.study.pipelineColor(name)}
		for _, category := range categories {
			cell := own.keep(func(r row) bool { return r.label(p.labels[0]) == category }).first()
			series.Points = append(series.Points, sheet.Point{Value: cell.number(p.value)})
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}
