package transport

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/store/redislink"
	"github.com/routeslip/routeslip/store/redislink/redistest"
)

// served sends requests at one moment, and counts those that are admitted.
func served(l *Limiter, user string, requests int, now time.Time) (count int) {
	for range requests {
		if l.admit(user, now) == nil {
			count++
		}
	}
	return count
}

func TestABucketHoldsOneSecondOfOneUser(t *testing.T) {
	l, now := NewLimiter(100), time.Now()
	require.Equal(t, 100, served(l, "ann", 500, now))
	require.Equal(t, 100, served(l, "bob", 500, now))
	require.Equal(t, 50, served(l, "ann", 500, now.Add(time.Second/2)))
	require.Equal(t, 100, served(l, "ann", 500, now.Add(time.Hour)))
	require.Equal(t, 500, served(NewLimiter(0), "ann", 500, now))
}

func TestNodesShareALimitThroughRedisAndKeepTheirOwnWithoutIt(t *testing.T) {
	redis, now := redistest.New(t).Start(), time.Now()
	nodes := map[*Limiter]Counter{}
	for range 3 {
		link, err := redislink.New(redis.URL)
		require.NoError(t, err)
		t.Cleanup(link.Start("test", func() {}))
		nodes[NewLimiter(100)] = link.Count
	}
	flood := func(seconds time.Duration) (count int) {
		for range seconds * time.Second / shareInterval {
			now = now.Add(shareInterval)
			for l, counter := range nodes {
				count += served(l, "ann", 100, now)
				l.share(t.Context(), counter, now)
			}
		}
		return count
	}
	flood(3)
	require.InDelta(t, 1000, flood(10), 100)
	redis.Stop()
	require.InDelta(t, 3000, flood(10), 300)
}
