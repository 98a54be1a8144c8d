package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler/extension"
	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/graph/apierror"
	"github.com/routeslip/routeslip/store/redislink"
)

// A node keeps the persisted queries that were last used, unless they are large.
const (
	persistedQueries    = 1000
	persistedQueryBytes = 64 << 10
)

// persisted holds the texts of automatic persisted queries, by hash.
type persisted struct {
	own    *lru.Cache[string, string]
	shared *redislink.Link // or nil
}

func newPersisted(shared *redislink.Link) persisted {
	own, _ := lru.New[string, string](persistedQueries) // fails only for a size below 1
	return persisted{own, shared}
}

func (p persisted) Get(ctx context.Context, hash string) (text string, ok bool) {
	if text, ok = p.own.Get(hash); !ok && p.shared != nil {
		if text, ok = p.shared.Query(ctx, hash); ok {
			p.own.Add(hash, text)
		}
	}
	return text, ok
}

func (p persisted) Add(ctx context.Context, hash, text string) {
	if len(text) > persistedQueryBytes {
		return
	}
	if known, _ := p.own.ContainsOrAdd(hash, text); !known && p.shared != nil {
		p.shared.KeepQuery(ctx, hash, text)
	}
}

// resolve fills in the query of a request that has only its hash, and keeps that of one that has both.
func (p persisted) resolve(ctx context.Context, op *graphql.OperationContext, params *graphql.RawParams) gqlerror.List {
	if len(params.Extensions) == 0 {
		return nil
	}
	err := extension.AutomaticPersistedQuery{Cache: p}.MutateOperationParameters(graphql.WithOperationContext(ctx, op), params)
	switch {
	case err == nil:
		return nil
	case err.Extensions["code"] == nil:
		return apierror.List(fault.Input("extensions.persistedQuery", "%s", err.Message))
	}
	return gqlerror.List{err}
}
