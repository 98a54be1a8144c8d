//go:build !unix

package transport

import "math"

func openFiles() int { return math.MaxInt32 }
