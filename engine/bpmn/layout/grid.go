package layout

import "slices"

// Distances, in the units of the diagram.
const (
	rowHeight    = 80
	trackSpacing = 12
	// labelledTrack is the spacing of the tracks between rows, where labels stand.
	labelledTrack = 22
	margin        = 25
	labelRoom     = 80
	guestSpacing  = 70
	guestInset    = 20
)

// channel is the space before a column or above a row. Its tracks hold edges.
type channel struct {
	tracks [][]span
	// extra is room for labels, and start where the first track is.
	extra, start int
}

// span is the stretch of a track that an edge takes. Edges with one owner may overlap.
type span struct {
	from, to int
	owner    any
}

// take returns a track with room for the span.
func (c *channel) take(from, to int, owner any) int {
	s := span{min(from, to), max(from, to), owner}
	track := slices.IndexFunc(c.tracks, func(spans []span) bool {
		return !slices.ContainsFunc(spans, func(o span) bool { return o.owner != owner && o.from <= s.to && s.from <= o.to })
	})
	if track < 0 {
		track, c.tracks = len(c.tracks), append(c.tracks, nil)
	}
	c.tracks[track] = append(c.tracks[track], s)
	return track
}

type grid struct {
	nodes []*Node
	// firstRows holds the first row of each lane, and then the number of rows.
	firstRows []int
	// owners holds the node in each cell, or the owner of the edges that run through it.
	owners        map[cell]any
	gaps, gutters []channel
	// east holds the nodes that an edge leaves to the right.
	east map[*Node]bool
}

func newGrid(nodes []*Node, firstRows []int) *grid {
	g, columns := &grid{nodes: nodes, firstRows: firstRows, owners: map[cell]any{}, east: map[*Node]bool{}}, 0
	for _, n := range nodes {
		if n.Host == nil {
			g.owners[n.cell], columns = n.cell, max(columns, n.column+1)
		}
	}
	g.gaps, g.gutters = make([]channel, columns+1), make([]channel, firstRows[len(firstRows)-1]+1)
	return g
}

// measure gives the nodes and channels their positions, and returns the lanes.
func (g *grid) measure(origin Point) (lanes []Box) {
	widths := make([]int, len(g.gaps))
	for _, n := range g.nodes {
		widths[n.seat().column] = max(widths[n.seat().column], n.Width)
		if n.Host != nil {
			g.gutters[n.Host.row+1].extra = margin
		}
	}
	x, centres := origin.X+margin, make([]int, len(g.gaps))
	for column := range g.gaps {
		gap := &g.gaps[column]
		gap.start = x + margin + gap.extra
		x = gap.start + max(len(gap.tracks)-1, 0)*trackSpacing + margin
		centres[column], x = x+widths[column]/2, x+widths[column]
	}
	y, top, middles := origin.Y-margin/2, origin.Y, make([]int, len(g.gutters))
	for row := range g.gutters {
		gutter := &g.gutters[row]
		y += margin + gutter.extra
		gutter.start = y + labelledTrack/2
		if y += len(gutter.tracks) * labelledTrack; row > 0 && slices.Contains(g.firstRows, row) {
			lanes, top = append(lanes, Box{origin.X, top, x - origin.X, y - top}), y
		}
		middles[row], y = y+margin+rowHeight/2, y+margin+rowHeight
	}
	for _, n := range g.nodes {
		if n.Host == nil {
			n.X, n.Y = centres[n.column]-n.Width/2, middles[n.row]-n.Height/2
		}
		for i, guest := range n.guests { // the first is on the right, so that their edges do not cross
			guest.X, guest.Y = n.X+n.Width-guestInset-i*guestSpacing-guest.Width/2, n.Y+n.Height-guest.Height/2
		}
	}
	return lanes
}
