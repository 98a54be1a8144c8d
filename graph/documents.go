package graph

import (
	"context"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/graph/schema"
)

// A generation keeps the documents that were last used, within these.
const (
	cachedDocuments = 1000
	cachedBytes     = 64 << 20
)

// generation is a schema with the documents that were compiled for it.
type generation struct {
	*schema.Schema
	documents *lru.Cache[string, *exec.Document]
	bytes     atomic.Int64
}

func newGeneration(s *schema.Schema) *generation {
	g := &generation{Schema: s}
	evicted := func(_ string, doc *exec.Document) { g.bytes.Add(-int64(doc.Bytes)) }
	g.documents, _ = lru.NewWithEvict(cachedDocuments, evicted) // fails only for a size below 1
	return g
}

func (g *generation) compile(ctx context.Context, text string) (*exec.Document, gqlerror.List) {
	if doc, ok := g.documents.Get(text); ok {
		return doc, nil
	}
	doc, errs := g.CompileFor(ctx, text)
	if errs != nil || doc.Bytes > cachedBytes/16 {
		return doc, errs
	}
	if known, _ := g.documents.ContainsOrAdd(text, doc); !known {
		for g.bytes.Add(int64(doc.Bytes)); g.bytes.Load() > cachedBytes; {
			g.documents.RemoveOldest()
		}
	}
	return doc, nil
}
