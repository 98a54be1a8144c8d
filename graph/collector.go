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
		paceNextCollection([]metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"}})
	}
})

func paceNextCollection(samples []metrics.Sample) {
	metrics.Read(samples)
	heap, roots := samples[0].Value.Uint64(), samples[2].Value.Uint64()+samples[3].Value.Uint64()
	// Large bodies and answers cost a collection next to nothing, so they need not double the heap.
	plain := heap - min(heap, samples[1].Value.Uint64())
	live := heap + roots
	const leastHeap = 4 << 20 // Go scales this by the percentage too
	debug.SetGCPercent(int(100 * max(headroom, live-plain*3/4) / max(live, leastHeap)))
	runtime.AddCleanup(new(*byte), paceNextCollection, samples)
}
