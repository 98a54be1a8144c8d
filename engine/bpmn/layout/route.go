package layout

// route is the way of an edge, chosen before the grid is measured.
type route struct {
	// leave is -1, 0 or 1 for the top, the right or the bottom of its source.
	leave int
	// The channels that it runs along, where not nil, and its track in each.
	gutter, gap           *channel
	gutterTrack, gapTrack int
}

// ownerOf lets edges to one node share their way, unless a label tells them apart.
func ownerOf(e *Edge) any {
	if e.Labelled {
		return e
	}
	return e.To
}

// claim takes the cells for an owner, if all are free.
func (g *grid) claim(cells []cell, owner any) bool {
	for _, c := range cells {
		if other := g.owners[c]; other != nil && other != owner {
			return false
		}
	}
	for _, c := range cells {
		g.owners[c] = owner
	}
	return true
}

func across(row, from, until int) (cells []cell) {
	for column := from; column < until; column++ {
		cells = append(cells, cell{row, column})
	}
	return cells
}

// clearToward reports whether no node is between a cell and a row, in its column.
func (g *grid) clearToward(from cell, row, direction int) bool {
	for from.row += direction; from.row != row; from.row += direction {
		if _, node := g.owners[from].(cell); node {
			return false
		}
	}
	return true
}

func (g *grid) route(e *Edge) route {
	from, to, owner := e.From.seat().cell, e.To.cell, ownerOf(e)
	direction, guest := max(-1, min(to.row-from.row, 1)), e.From.Host != nil
	if e.Labelled {
		g.gaps[from.column+1].extra = labelRoom
	}
	inGap := func(r route, column, row int) route {
		r.gap = &g.gaps[column]
		r.gapTrack = r.gap.take(row, 2*to.row+1, e.To)
		return r
	}
	switch sideways := !guest && !g.east[e.From]; {
	case e.back:
	case direction == 0 && sideways && g.claim(across(to.row, from.column+1, to.column), owner):
		g.east[e.From] = true
		return route{}
	case direction != 0 && (e.From.Forks || guest && direction > 0) && g.clearToward(from, to.row, direction) &&
		g.claim(across(to.row, from.column, to.column), owner):
		return route{leave: direction}
	case direction == 0 || !sideways || e.From.Forks:
	case g.claim(across(from.row, from.column+1, to.column), owner):
		return inGap(route{}, to.column, 2*from.row+1)
	case g.claim(across(to.row, from.column+1, to.column), owner):
		return inGap(route{}, from.column+1, 2*from.row+1)
	}
	r, row := route{leave: -1}, from.row
	if guest || e.From.Forks && direction >= 0 {
		r.leave, row = 1, row+1
	}
	r.gutter = &g.gutters[row]
	r.gutterTrack = r.gutter.take(2*from.column+1, 2*to.column, owner)
	return inGap(r, to.column, 2*row)
}

func (r route) draw(e *Edge) {
	from, goal := e.From.Box, Point{e.To.X, e.To.Y + e.To.Height/2}
	at := Point{from.X + from.Width, from.Y + from.Height/2}
	if r.leave != 0 {
		at = Point{from.X + from.Width/2, at.Y + r.leave*from.Height/2}
	}
	e.Points = []Point{at}
	move := func(to Point) {
		if to != at {
			at, e.Points = to, append(e.Points, to)
		}
	}
	if r.gutter != nil {
		move(Point{at.X, r.gutter.start + r.gutterTrack*labelledTrack})
	} else if r.leave != 0 {
		move(Point{at.X, goal.Y})
	}
	if e.Label = (Point{at.X + 6, at.Y - 3}); e.back {
		e.Label.X -= labelRoom + 22
	}
	if r.gap != nil {
		move(Point{r.gap.start + r.gapTrack*trackSpacing, at.Y})
		move(Point{at.X, goal.Y})
	}
	move(goal)
}
