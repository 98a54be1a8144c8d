package redislink

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	queryLife = 24 * time.Hour
	// slotDigits of its hash name a query's key, so Redis holds at most 4,096. One that loses its slot is sent again.
	slotDigits = 3
	countLife  = 10 * time.Second
)

func (l *Link) slot(hash string) string {
	return l.prefix + "query:" + hash[:min(len(hash), slotDigits)]
}

// Query returns the text with a SHA-256 hash, if some node has kept it.
func (l *Link) Query(ctx context.Context, hash string) (string, bool) {
	if l.down.Load() {
		return "", false
	}
	text, err := l.client.Get(ctx, l.slot(hash)).Result()
	if sum := sha256.Sum256([]byte(text)); !l.works(ctx, err) || hex.EncodeToString(sum[:]) != hash {
		return "", false
	}
	return text, true
}

// KeepQuery offers a text to the other nodes.
func (l *Link) KeepQuery(ctx context.Context, hash, text string) {
	if !l.down.Load() {
		l.works(ctx, l.client.Set(ctx, l.slot(hash), text, queryLife).Err())
	}
}

// Count adds to users' running counts of requests on all nodes, and returns those, or nil.
func (l *Link) Count(ctx context.Context, requests map[string]int64) map[string]int64 {
	if l.down.Load() || len(requests) == 0 {
		return nil
	}
	pipeline, answers := l.client.Pipeline(), map[string]*redis.IntCmd{}
	for user, count := range requests {
		key := l.prefix + "requests:" + user
		answers[user] = pipeline.IncrBy(ctx, key, count)
		pipeline.Expire(ctx, key, countLife)
	}
	if _, err := pipeline.Exec(ctx); !l.works(ctx, err) {
		return nil
	}
	totals := map[string]int64{}
	for user, answer := range answers {
		totals[user] = answer.Val()
	}
	return totals
}
