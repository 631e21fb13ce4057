package sheet

import (
	"cmp"
	"math"

	"github.com/xuri/excelize/v2"
)

// A ChartKind is a way to draw series.
type ChartKind int

// The kinds of chart.
const (
	Bars    ChartKind = iota // horizontal, side by side
	Stacked                  // horizontal, adding up to 100%
	Lines
)

// A Chart is a native Excel chart.
type Chart struct {
	Kind       ChartKind
	Title      string
	Axis       string // what the values measure
	Format     Format
	Categories []string
	Series     []Series
}

// A Series has one Point for each category.
type Series struct {
	Name   string
	Color  Color
	Points []Point
}

// A Point is a value, unknown when it is NaN.
type Point struct {
	Value     float64
	Low, High float64 // drawn as whiskers unless they are equal or NaN
	Color     Color   // overrides the series'
}

// Charts stand side by side, two to a row.
type Charts []Chart

func (charts Charts) draw(c *canvas) {
	const gap = 1.5
	for ; len(charts) > 0; charts = charts[min(2, len(charts)):] {
		pair := charts[:min(2, len(charts))]
		width := (c.width(0, c.across) - gap*float64(len(pair)-1)) / float64(len(pair))
		rows := max(pair[0].rows(), pair[len(pair)-1].rows())
		c.startPart(c.row)
		c.next(8)
		for i, chart := range pair {
			c.drawChart(chart, float64(i)*(width+gap), width, rows)
		}
		for range rows {
			c.next(lineHeight)
		}
	}
}

// rows is the height that keeps every label legible.
func (chart Chart) rows() int {
	if chart.Kind == Lines {
		return 17
	}
	perCategory := 1.35
	if chart.Kind == Bars {
		perCategory = max(perCategory, 0.85*float64(len(chart.Series)))
	}
	return max(14, 7+int(math.Ceil(perCategory*float64(len(chart.Categories)))))
}

func (c *canvas) drawChart(chart Chart, left, width float64, rows int) {
	const pixelsPerRow = 18 // as excelize reckons a row of lineHeight
	column, offset, from := c.locate(left)
	_, _, to := c.locate(left + width)
	placed := c.place(chart)
	options := placed.excel()
	options.Dimension = excelize.ChartDimension{Width: uint(to - from), Height: uint(rows*pixelsPerRow - 2)}
	options.Format = excelize.GraphicOptions{OffsetX: offset, AltText: chart.Title}
	// The gaps grow where a taller neighbour would make a few bars fat.
	options.GapWidth = new(uint(min(55+40*max(0, rows-chart.rows()), 260)))
	c.check(c.file.AddChart(c.sheet, cellName(firstColumn+column, c.row), options))
	c.decorate(placed)
}

// locate finds the column, and the pixels into it, at a distance in digits. It
// also gives the distance in the pixels that excelize turns back into that
// place: 8 to a digit over whole columns, though Excel draws 7.
func (c *canvas) locate(distance float64) (column, offset, pixels int) {
	for ; column < len(c.widths)-1 && distance >= c.widths[column]; column++ {
		distance, pixels = distance-c.widths[column], pixels+int(c.widths[column]*8+0.5)
	}
	offset = int(distance * 7)
	return column, offset, pixels + offset
}

func (chart placedChart) excel() *excelize.Chart {
	small := excelize.Font{Size: 10, Color: string(ink)}
	faint := excelize.Font{Size: 9, Color: string(muted)}
	options := &excelize.Chart{
		Type:       [...]excelize.ChartType{Bars: excelize.Bar, Stacked: excelize.BarPercentStacked, Lines: excelize.Line}[chart.Kind],
		Title:      chartText(chart.Title, excelize.Font{Size: 12, Bold: true, Color: string(Navy)}),
		Legend:     excelize.ChartLegend{Position: "bottom", Font: &small},
		Border:     excelize.LineOptions{Type: excelize.LineSolid, Fill: solid(rule)},
		VaryColors: new(false),
		XAxis:      excelize.ChartAxis{Font: small},
		YAxis: excelize.ChartAxis{
			Font: faint, Title: chartText(chart.Axis, faint), MajorGridLines: true, Minimum: new(0.0),
		},
		PlotArea: excelize.ChartPlotArea{
			ShowVal: chart.Kind == Bars && !chart.HasWhiskers(),
			NumFmt:  excelize.ChartNumFmt{CustomNumFmt: string(chart.Format)},
		},
	}
	if len(chart.Series) == 1 && chart.Kind != Stacked {
		options.Legend.Position = "none"
	}
	if chart.isHorizontal() {
		options.XAxis.ReverseOrder, options.XAxis.TickLabelSkip = true, 1
	} else if len(chart.Categories) > 8 {
		options.XAxis.Alignment.TextRotation = -45
	}
	chart.scale(&options.YAxis)
	for i, series := range chart.Series {
		options.Series = append(options.Series, excelize.ChartSeries{
			Name: chart.name(i), Categories: chart.cells(0), Values: chart.cells(chart.column(i)),
			Fill: solid(series.Color), Line: excelize.LineOptions{Width: 2},
			Marker:    excelize.ChartMarker{Symbol: "circle", Size: 7, Fill: solid(series.Color)},
			DataLabel: excelize.ChartDataLabel{Font: faint},
		})
	}
	return options
}

// scale ends the axis on a round value past the longest whisker, which
// LibreOffice would cut off, and never past 100%.
func (chart Chart) scale(axis *excelize.ChartAxis) {
	const mostTicks = 6
	highest, step := chart.highest(), 1.0
	axis.NumFmt.CustomNumFmt = string(Count)
	if chart.Format == Percent {
		step, axis.NumFmt.CustomNumFmt = 0.01, "0%"
		if highest = min(highest, 1); chart.Kind == Stacked {
			highest = 1
		}
	}
	for i := 0; highest > step*mostTicks; i++ {
		step *= [...]float64{2, 2.5, 2}[i%3] // 1, 2, 5, 10, …
	}
	axis.MajorUnit, axis.Maximum = step, new(step*max(1, math.Ceil(highest/step)))
}

// highest is how far the longest whisker, or bar with its label, reaches.
func (chart Chart) highest() (highest float64) {
	const roomForLabel = 1.1
	for _, series := range chart.Series {
		for _, point := range series.Points {
			highest = max(highest, cmp.Or(known(point.High), known(point.Value)*roomForLabel))
		}
	}
	return highest
}

func known(value float64) float64 {
	if math.IsNaN(value) {
		return 0
	}
	return value
}

func (chart Chart) isHorizontal() bool { return chart.Kind == Bars || chart.Kind == Stacked }

// HasWhiskers reports whether any point has an interval.
func (chart Chart) HasWhiskers() bool {
	for _, series := range chart.Series {
		for _, point := range series.Points {
			if point.Low < point.High {
				return true
			}
		}
	}
	return false
}

func chartText(text string, font excelize.Font) excelize.ChartTitle {
	return excelize.ChartTitle{Paragraph: []excelize.RichTextRun{{Text: text, Font: &font}}}
}

// IsBlank reports whether the chart would show no whisker, and no bars to compare.
func (chart Chart) IsBlank() bool {
	return !chart.HasWhiskers() && (chart.highest() == 0 || len(chart.Categories) < 2)
}
