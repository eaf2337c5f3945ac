package pace

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// The bubble's clock moves only while the test waits, so the durations are exact.
func TestOnlyAStreamIsGathered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := Pace{Gap: time.Second}
		waits := func(batches int, arrived func() int64) time.Duration {
			start := time.Now()
			for range batches {
				p.Wait(t.Context(), arrived)
			}
			return time.Since(start)
		}
		stream, quiet := func() int64 { return time.Now().UnixMilli() }, func() int64 { return 0 }

		// Gaps vary by an eighth, so a burst has between these many batches.
		const fewest, most = 1 + 8*burst/9, 3 + 8*burst/7

		require.Zero(t, waits(fewest, stream), "a burst goes at once")
		waits(most, stream)
		var gaps []time.Duration
		for range 10_000 {
			gaps = append(gaps, waits(1, stream))
		}
		require.InDelta(t, 0.88, slices.Min(gaps).Seconds(), 0.01, "gaps vary, so that loops fall out of step")
		require.InDelta(t, 1.12, slices.Max(gaps).Seconds(), 0.01)
		require.InEpsilon(t, 10_000, waits(10_000, stream).Seconds(), 0.03, "on average a batch goes per gap")
		for range 100 {
			<-time.After(600 * time.Millisecond)
			require.Zero(t, waits(1, stream), "what a loop upstream has gathered does not wait again")
		}
		waits(2*most, stream)
		<-time.After(400 * time.Millisecond)
		require.Positive(t, waits(1, stream), "less than half a gap is no lull")
		<-time.After(3 * time.Second)
		require.Zero(t, waits(2, stream))
		require.Positive(t, waits(5, stream), "a lull saves up only its own length")
		waits(1, quiet)
		require.Positive(t, waits(1, stream), "one wait in vain is chance")
		waits(2, quiet)
		require.Zero(t, waits(fewest-1, quiet), "after two, a burst goes at once")
		<-time.After(time.Minute)
		require.Positive(t, waits(most+1, stream), "no pause saves up more than a burst")
	})
}
