package main

import (
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The layout of a sweep's picture, in pixels.
const (
	plotWidth, plotHeight = 420, 300
	plotLeft, plotTop     = 72, 96
	chartWidth            = plotLeft + plotWidth + 130
	pictureHeight         = plotTop + plotHeight + 60
)

// palette can be told apart with any common colour blindness (Okabe and Ito).
var palette = [...]string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"}

// chart is a line chart whose axes start at zero.
type chart struct {
	title, xLabel, yLabel string
	lines                 []line
	// frame marks the length of a 60 Hz frame, if the curves come near it.
	frame bool
}

type line struct {
	name   string
	points [][2]float64
}

// svg draws the time of a step, and what more workers gain.
func (s *sweep) svg() string {
	charts := []chart{s.timeChart()}
	if len(s.Curves) > 1 {
		charts = append(charts, s.speedUpChart())
	}
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="13" fill="#222">`+"\n",
		chartWidth*len(charts), pictureHeight)
	title := fmt.Sprintf("%s: %d steps a run, %s", s.Scene, s.Steps, s.Backend)
	fmt.Fprintf(&b, "<title>%s</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n", escape(title))
	label(&b, 20, 34, `font-size="18" font-weight="bold"`, title)
	for i, c := range charts {
		fmt.Fprintf(&b, "<g transform=\"translate(%d %d)\">\n", i*chartWidth+plotLeft, plotTop)
		c.draw(&b)
		b.WriteString("</g>\n")
	}
	return b.String() + "</svg>\n"
}

// timeChart goes by bodies, or by workers where there is only one size.
func (s *sweep) timeChart() chart {
	bySize := chart{title: "Time of a step", xLabel: "bodies", yLabel: "mean ms", frame: true}
	byWorkers, sizes := line{name: fmt.Sprintf("%d bodies", s.Curves[0].Points[0].Bodies)}, 0
	for _, c := range s.Curves {
		l := line{name: counted(c.Workers, "worker")}
		for _, p := range c.Points {
			l.points = append(l.points, [2]float64{float64(p.Bodies), p.MsPerStep})
		}
		bySize.lines, sizes = append(bySize.lines, l), max(sizes, len(c.Points))
		byWorkers.points = append(byWorkers.points, [2]float64{float64(c.Workers), c.Points[0].MsPerStep})
	}
	if sizes == 1 {
		bySize.xLabel, bySize.lines = "workers", []line{byWorkers}
	}
	return bySize
}

func (s *sweep) speedUpChart() chart {
	base := s.Curves[0]
	result := chart{title: "Speed-up over " + counted(base.Workers, "worker"), xLabel: "workers", yLabel: "times as fast"}
	for i, p := range base.Points {
		l := line{name: fmt.Sprintf("%d bodies", p.Bodies)}
		for _, c := range s.Curves {
			if i < len(c.Points) {
				l.points = append(l.points, [2]float64{float64(c.Workers), ratio(p.MsPerStep, c.Points[i].MsPerStep)})
			}
		}
		result.lines = append(result.lines, l)
	}
	return result
}

// axis runs from zero over a number of round steps.
type axis struct {
	step  float64
	ticks int
}

func newAxis(most, leastStep float64) axis {
	const mostTicks = 6
	for unit := leastStep; ; unit *= 10 {
		for _, step := range []float64{unit, 2 * unit, 5 * unit} {
			if most <= step*mostTicks {
				return axis{step, max(int(math.Ceil(most/step)), 1)}
			}
		}
	}
}

func (a axis) share(value float64) float64 { return value / (a.step * float64(a.ticks)) }

func (a axis) tick(i int) string { return strconv.FormatFloat(a.step*float64(i), 'f', -1, 32) }

func (c *chart) draw(b *strings.Builder) {
	var mostX, mostY float64
	for _, l := range c.lines {
		for _, p := range l.points {
			mostX, mostY = max(mostX, p[0]), max(mostY, p[1])
		}
	}
	frame := c.frame && mostY > frameMs/4
	if frame {
		mostY = max(mostY, frameMs)
	}
	x, y := newAxis(mostX, 1), newAxis(mostY, 0.001)
	c.drawAxes(b, x, y)
	if at := float64(plotHeight * (1 - y.share(frameMs))); frame {
		fmt.Fprintf(b, "<path d=\"M0 %.1fH%d\" stroke=\"#555\" stroke-dasharray=\"6 4\"/>\n", at, plotWidth)
		label(b, 8, at-6, `fill="#555"`, "a 60 Hz frame")
	}
	for i, l := range c.lines {
		colour, path := palette[i%len(palette)], ""
		for _, p := range l.points {
			px, py := plotWidth*x.share(p[0]), plotHeight*(1-y.share(p[1]))
			path += fmt.Sprintf("%.1f,%.1f ", px, py)
			fmt.Fprintf(b, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\" fill=\"%s\"/>\n", px, py, colour)
		}
		fmt.Fprintf(b, "<polyline points=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"2\"/>\n", path, colour)
		label(b, plotWidth+14, float64(12+20*i), `font-weight="bold" fill="`+colour+`"`, l.name)
	}
}

func (c *chart) drawAxes(b *strings.Builder, x, y axis) {
	const middle = `text-anchor="middle"`
	label(b, 0, -18, `font-size="15" font-weight="bold"`, c.title)
	for i := range x.ticks + 1 {
		at := float64(plotWidth*i) / float64(x.ticks)
		fmt.Fprintf(b, "<path d=\"M%.1f 0V%d\" stroke=\"#e2e2e2\"/>\n", at, plotHeight)
		label(b, at, plotHeight+20, middle, x.tick(i))
	}
	for i := range y.ticks + 1 {
		at := plotHeight - float64(plotHeight*i)/float64(y.ticks)
		fmt.Fprintf(b, "<path d=\"M0 %.1fH%d\" stroke=\"#e2e2e2\"/>\n", at, plotWidth)
		label(b, -8, at+4, `text-anchor="end"`, y.tick(i))
	}
	fmt.Fprintf(b, "<path d=\"M0 0V%dH%d\" fill=\"none\" stroke=\"#222\"/>\n", plotHeight, plotWidth)
	label(b, plotWidth/2, plotHeight+42, middle, c.xLabel)
	label(b, -plotHeight/2, -50, middle+` transform="rotate(-90)"`, c.yLabel)
}

func label(b *strings.Builder, x, y float64, attributes, text string) {
	fmt.Fprintf(b, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes, escape(text))
}

func escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // a Builder does not fail
	return b.String()
}
