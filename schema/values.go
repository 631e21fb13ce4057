package schema

import (
	"encoding/json"
	"math"
	"time"
)

// A Flag is a boolean that may be unknown. The order of its values is the
// order in which copies outrank each other.
type Flag int8

// The values of a Flag.
const (
	Unknown Flag = iota
	No
	Yes
)

// FlagOf returns Yes or No.
func FlagOf(b bool) Flag {
	if b {
		return Yes
	}
	return No
}

// MarshalJSON writes true, false or null.
func (f Flag) MarshalJSON() ([]byte, error) {
	return []byte([...]string{Unknown: "null", No: "false", Yes: "true"}[f]), nil
}

// UnmarshalJSON reads true, false or null.
func (f *Flag) UnmarshalJSON(data []byte) error {
	var value Optional[bool]
	err := value.UnmarshalJSON(data)
	if value.Known {
		*f = FlagOf(value.Value)
	}
	return err
}

// An Ordinal counts from 1; 0 is unknown.
type Ordinal int32

// An Optional is a value whose zero is meaningful, or unknown.
type Optional[T any] struct {
	Value T
	Known bool
}

// Known wraps a value that is known.
func Known[T any](value T) Optional[T] { return Optional[T]{value, true} }

// Count wraps a count; one that no column could hold is unknown.
func Count[T int | int64 | float64](n T) Optional[int32] {
	if n >= 0 && n <= math.MaxInt32 {
		return Known(int32(n))
	}
	return Optional[int32]{}
}

// MarshalJSON writes the value or null.
func (o Optional[T]) MarshalJSON() ([]byte, error) {
	if !o.Known {
		return []byte("null"), nil
	}
	return json.Marshal(o.Value)
}

// UnmarshalJSON reads the value or null.
func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	err := json.Unmarshal(data, &o.Value)
	o.Known = err == nil
	return err
}

// Epoch reads seconds since 1970, or milliseconds when the number is too large
// for seconds. Zero is how vendors write "no date", so it gives the zero time.
func Epoch(seconds float64) time.Time {
	if seconds > 1e11 {
		seconds /= 1000
	}
	if seconds == 0 || !(math.Abs(seconds) < 1e11) {
		return time.Time{}
	}
	return time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC()
}
