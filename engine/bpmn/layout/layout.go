// Package layout arranges a flow chart from left to right, in lanes.
//
// Nodes stand in the cells of a grid: the column is the longest way from the
// start, and the row keeps a chain straight. Edges run through empty cells, or on
// tracks in the space between columns and rows, so that none crosses a node.
package layout

import "slices"

// Point is a position.
type Point struct{ X, Y int }

// Box is a rectangle.
type Box struct{ X, Y, Width, Height int }

// Node is a shape. Arrange sets its X and Y.
type Node struct {
	Box
	Lane int
	// Host is the node on whose border it sits, or nil.
	Host *Node
	// Forks is set if edges may leave it at the top and the bottom.
	Forks bool

	cell
	out    []*Edge
	guests []*Node
	state  int
}

// Edge is an arrow. Arrange sets its Points, and the lower left corner of its label.
type Edge struct {
	From, To *Node
	Labelled bool
	Points   []Point
	Label    Point

	back bool
}

// Chart is what is arranged. The first node is its start.
type Chart struct {
	Nodes []*Node
	Edges []*Edge
}

type cell struct{ row, column int }

// seat returns the node whose cell n is in.
func (n *Node) seat() *Node {
	if n.Host != nil {
		return n.Host
	}
	return n
}

// Arrange places the chart with its upper left corner at the origin, and returns the box of each lane.
func (c *Chart) Arrange(origin Point, lanes int) []Box {
	for _, e := range c.Edges {
		e.From.seat().out = append(e.From.seat().out, e)
	}
	for _, n := range c.Nodes {
		if n.Host != nil {
			n.Host.guests = append(n.Host.guests, n)
			n.Host.Width = max(n.Host.Width, (len(n.Host.guests)-1)*guestSpacing+2*guestInset)
		}
	}
	g := newGrid(c.Nodes, c.placeInRows(lanes, c.placeInColumns()))
	routes := make([]route, len(c.Edges))
	for i, e := range c.Edges {
		routes[i] = g.route(e)
	}
	boxes := g.measure(origin)
	for i, e := range c.Edges {
		routes[i].draw(e)
	}
	return boxes
}

// placeInColumns returns the edges by which the nodes were first reached, in that order. A root's has no From.
func (c *Chart) placeInColumns() (tree []*Edge) {
	const onPath, done = 1, 2
	var finished []*Node
	var visit func(by *Edge)
	visit = func(by *Edge) {
		n := by.To
		n.state, tree = onPath, append(tree, by)
		slices.SortStableFunc(n.out, func(a, b *Edge) int { return slices.Index(n.guests, a.From) - slices.Index(n.guests, b.From) })
		for _, e := range n.out {
			if e.back = e.To.state == onPath; e.To.state == 0 {
				visit(e)
			}
		}
		n.state, finished = done, append(finished, n)
	}
	for _, n := range c.Nodes {
		if n.state == 0 && n.Host == nil {
			visit(&Edge{To: n})
		}
	}
	for _, n := range slices.Backward(finished) {
		for _, e := range n.out {
			if !e.back {
				e.To.column = max(e.To.column, n.column+1)
			}
		}
	}
	return tree
}

// placeInRows returns the first row of each lane, and then the number of rows.
func (c *Chart) placeInRows(lanes int, tree []*Edge) []int {
	taken, first := make([]map[cell]bool, lanes), make([]int, lanes+1)
	for lane := range taken {
		taken[lane], first[lane+1] = map[cell]bool{}, 1
	}
	for _, e := range tree {
		n, from := e.To, e.To.column
		if e.From != nil && e.From.seat().Lane == n.Lane {
			if n.row, from = e.From.seat().row, e.From.seat().column+1; e.From.Host != nil {
				n.row++
			}
		}
		for column := from; column <= n.column; column++ {
			if taken[n.Lane][cell{n.row, column}] {
				n.row, column = n.row+1, from-1
			}
		}
		for column := from; column <= n.column; column++ {
			taken[n.Lane][cell{n.row, column}] = true
		}
		first[n.Lane+1] = max(first[n.Lane+1], n.row+1)
	}
	for lane := range lanes {
		first[lane+1] += first[lane]
	}
	for _, e := range tree {
		e.To.row += first[e.To.Lane]
	}
	return first
}
