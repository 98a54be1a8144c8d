package graph

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// headroom is the least garbage that may gather between two collections. Go's
// own rule, as much again as is live, collects a small heap hundreds of times a second.
const headroom = 48 << 20

// paceCollector keeps the headroom for the rest of the program, unless GOGC is set.
var paceCollector = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		paceNextCollection([]metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"}})
	}
})

func paceNextCollection(samples []metrics.Sample) {
	metrics.Read(samples)
	var live uint64
	for _, s := range samples {
		live += s.Value.Uint64()
	}
	const leastHeap = 4 << 20 // Go scales this by the percentage too
	debug.SetGCPercent(int(max(100, 100*headroom/max(live, leastHeap))))
	runtime.AddCleanup(new(*byte), paceNextCollection, samples)
}
