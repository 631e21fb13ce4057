package main

import (
	"math/rand/v2"
	"slices"

	"github.com/zeebo/xxh3"
)

// A random draws integers only, so a seed gives the same bytes on every architecture.
type random struct{ *rand.Rand }

// newRandom starts the stream of one named thing, which therefore does not depend on what else was generated.
func newRandom(seed uint64, name string) random {
	hash := xxh3.HashString128Seed(name, seed)
	return random{rand.New(rand.NewPCG(hash.Hi, hash.Lo))}
}

// between includes both ends.
func (r random) between(low, high int) int { return low + r.IntN(high-low+1) }

func (r random) chance(percent int) bool { return r.IntN(100) < percent }

// early draws below n and favours small numbers, the more so the higher the bias.
func (r random) early(n, bias int) int {
	for range bias {
		n = r.IntN(n) + 1
	}
	return r.IntN(n)
}

// zipf draws below 2^bits - 1, each number about as often as 1 / its rank.
func (r random) zipf(bits int) int {
	drawn := r.Uint32()
	octave := 1 << (int(drawn>>20) * bits >> 12)
	return octave - 1 + int(drawn)&(octave-1)
}

func (r random) characters(alphabet string, n int) string {
	out := make([]byte, n)
	var bits uint64
	for i := range out {
		if i%8 == 0 {
			bits = r.Uint64()
		}
		out[i] = alphabet[int(bits&255)*len(alphabet)>>8]
		bits >>= 8
	}
	return string(out)
}

func (r random) hex(n int) string { return r.characters("0123456789abcdef", n) }

func (r random) token(n int) string {
	return r.characters("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", n)
}

func (r random) uuid() string {
	h := r.hex(30)
	return h[:8] + "-" + h[8:12] + "-4" + h[12:15] + "-8" + h[15:18] + "-" + h[18:]
}

func pick[T any](r random, items []T) T { return items[r.IntN(len(items))] }

func shuffled[T any](r random, items []T) []T {
	items = slices.Clone(items)
	r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// favourites draws n different items, the first ones most often, as a search engine returns its top pages again.
func favourites[T any](r random, items []T, n int) []T {
	left, drawn := slices.Clone(items), make([]T, n)
	for i := range drawn {
		at := r.early(len(left), 2)
		drawn[i] = left[at]
		left = slices.Delete(left, at, at+1)
	}
	return drawn
}
