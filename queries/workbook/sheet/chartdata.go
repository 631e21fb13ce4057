package sheet

import (
	"fmt"
	"strings"
)

// ChartData names the last sheet, which holds what the charts draw. Were they
// to read the tables, sorting or filtering one would redraw them wrongly.
const ChartData = "Chart data"

// A placedChart has a block of rows on that sheet: a header, then a row for
// each category. After the categories, each series has a column, and two more
// for the lengths of its whiskers.
type placedChart struct {
	Chart
	sheet  string
	header int
}

func (c *canvas) place(chart Chart) placedChart {
	placed := placedChart{Chart: chart, sheet: c.sheet, header: 4}
	if n := len(c.charts); n > 0 {
		placed.header = c.charts[n-1].header + len(c.charts[n-1].Categories) + 3
	}
	c.charts = append(c.charts, placed)
	return placed
}

// column is the place of a series' values in the block, from 0.
func (chart placedChart) column(series int) int {
	if chart.HasWhiskers() {
		return 1 + 3*series
	}
	return 1 + series
}

func (chart placedChart) name(series int) string {
	return reference(ChartData, cellName(1+chart.column(series), chart.header, true))
}

func (chart placedChart) cells(column int) string {
	return reference(ChartData, cellName(1+column, chart.header+1, true)+":"+cellName(1+column, chart.header+len(chart.Categories), true))
}

func (b *Book) addChartData() {
	if len(b.charts) == 0 {
		return
	}
	b.addSheet(ChartData, Grey, "portrait")
	b.check(b.file.SetColWidth(ChartData, "A", "A", 56))
	b.check(b.file.SetColWidth(ChartData, "B", "Z", 24))
	put := func(column, row int, value any, look style) {
		cell := cellName(1+column, row)
		b.setCell(ChartData, cell, value)
		b.check(b.file.SetCellStyle(ChartData, cell, cell, b.style(look)))
	}
	put(0, 1, "The figures that the charts draw, copied from the tables.", style{color: muted, oneLine: true})
	for _, chart := range b.charts {
		put(0, chart.header-1, chart.sheet+": "+chart.Title, style{bold: true, color: Navy, oneLine: true})
		put(0, chart.header, "Label", headerStyle(Text))
		b.check(b.file.SetRowHeight(ChartData, chart.header, 2*lineHeight+4))
		for row, category := range chart.Categories {
			put(0, chart.header+1+row, category, bodyStyle(Text))
		}
		for i, series := range chart.Series {
			headers := []string{series.Name, "Interval: below", "Interval: above"}
			for j, header := range headers[:chart.column(1)-1] {
				put(chart.column(i)+j, chart.header, header, headerStyle(chart.Format))
				for row, p := range series.Points {
					values := [...]float64{p.Value, p.Value - p.Low, p.High - p.Value}
					put(chart.column(i)+j, chart.header+1+row, values[j], bodyStyle(chart.Format))
				}
			}
		}
	}
}

// decorate adds to the chart just made what excelize has no options for:
// colours of single bars, whiskers, and a value axis that stays at the bottom
// when categories run downwards. Each goes where the schema's sequence has it.
func (b *Book) decorate(chart placedChart) {
	path := fmt.Sprintf("xl/charts/chart%d.xml", len(b.charts))
	stored, _ := b.file.Pkg.Load(path)
	content, _ := stored.([]byte)
	edit := func(xml, old, replacement string) string {
		if !strings.Contains(xml, old) {
			b.check(fmt.Errorf("%s has no %s", path, old))
		}
		return strings.Replace(xml, old, replacement, 1)
	}
	parts := strings.Split(string(content), "<ser>")
	for i, series := range chart.Series[:len(parts)-1] {
		parts[i+1] = edit(parts[i+1], "<dLbls>", pointColors(series)+"<dLbls>")
		if chart.HasWhiskers() {
			parts[i+1] = edit(parts[i+1], "<cat>", chart.whiskers(i)+"<cat>")
		}
	}
	const level, upright = `rot="0"`, `rot="-5400000"` // of the axis' title
	plot, valueAxis, _ := strings.Cut(strings.Join(parts, "<ser>"), "<valAx>")
	if chart.isHorizontal() {
		plot = edit(plot, `<axPos val="t">`, `<axPos val="l">`)
		valueAxis = edit(valueAxis, `<axPos val="l">`, `<axPos val="b">`)
		valueAxis = edit(valueAxis, `<crosses val="autoZero">`, `<crosses val="max">`)
		valueAxis = edit(valueAxis, upright, level)
	} else {
		valueAxis = edit(valueAxis, level, upright)
	}
	b.file.Pkg.Store(path, []byte(plot+"<valAx>"+valueAxis))
}

func pointColors(series Series) string {
	var xml strings.Builder
	for i, point := range series.Points {
		if point.Color != "" {
			fmt.Fprintf(&xml, `<dPt><idx val="%d"/><invertIfNegative val="0"/><spPr>%s</spPr></dPt>`, i, fillXML(point.Color))
		}
	}
	return xml.String()
}

func (chart placedChart) whiskers(series int) string {
	lengths := func(offset int) string {
		return "<numRef><f>" + chart.cells(chart.column(series)+offset) + "</f></numRef>"
	}
	direction := "" // bars have only one
	if chart.Kind == Lines {
		direction = `<errDir val="y"/>`
	}
	return "<errBars>" + direction + `<errBarType val="both"/><errValType val="cust"/><noEndCap val="0"/>` +
		"<plus>" + lengths(2) + "</plus><minus>" + lengths(1) + "</minus>" +
		`<spPr><a:ln w="12700">` + fillXML(ink) + "</a:ln></spPr></errBars>"
}

func fillXML(color Color) string {
	return `<a:solidFill><a:srgbClr val="` + string(color) + `"/></a:solidFill>`
}
