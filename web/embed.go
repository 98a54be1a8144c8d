// Package web holds the built web app.
package web

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var built embed.FS

// Dist has index.html, favicon.svg, and the folder assets, whose names change with their content.
var Dist, _ = fs.Sub(built, "dist")
