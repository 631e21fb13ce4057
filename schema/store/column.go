package store

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/duckdb/duckdb-go/v2"

	"citetrace/schema"
)

// toColumn converts a row's field for the Appender, unknown becoming NULL.
func toColumn(field any) (driver.Value, error) {
	switch f := field.(type) {
	case *string:
		if !utf8.ValidString(*f) { // the Appender would store NULL without a word
			return nil, errors.New("text is not valid UTF-8")
		}
		return unless(*f == "", *f), nil
	case *bool:
		return *f, nil
	case *int32:
		return *f, nil
	case *uint64:
		return *f, nil
	case *schema.Flag:
		return unless(*f == schema.Unknown, *f == schema.Yes), nil
	case *schema.Ordinal:
		return unless(*f == 0, int32(*f)), nil
	case *time.Time:
		return unless(f.IsZero(), *f), nil
	case *schema.Optional[int32]:
		return unless(!f.Known, f.Value), nil
	case *schema.Optional[int64]:
		return unless(!f.Known, f.Value), nil
	case *schema.Optional[float64]:
		return unless(!f.Known, f.Value), nil
	case *[]string:
		return unless(len(*f) == 0, *f), nil
	case *map[string]string:
		var entries duckdb.OrderedMap
		for _, key := range slices.Sorted(maps.Keys(*f)) {
			entries.Set(key, (*f)[key])
		}
		return unless(len(*f) == 0, entries), nil
	}
	return nil, fmt.Errorf("no column type for %T", field)
}

func unless[T any](isUnknown bool, value T) driver.Value {
	if isUnknown {
		return nil
	}
	return value
}

// fromColumn reads a column into an empty field of a turn's row.
func fromColumn(field, column any) error {
	switch value := column.(type) {
	case nil:
	case string:
		*field.(*string) = value
	case time.Time:
		*field.(*time.Time) = value
	case float64:
		*field.(*schema.Optional[float64]) = schema.Known(value)
	case bool:
		if flag, ok := field.(*schema.Flag); ok {
			*flag = schema.FlagOf(value)
		} else {
			*field.(*bool) = value
		}
	case int32:
		if ordinal, ok := field.(*schema.Ordinal); ok {
			*ordinal = schema.Ordinal(value)
		} else {
			*field.(*schema.Optional[int32]) = schema.Known(value)
		}
	case []any:
		list := field.(*[]string)
		for _, element := range value {
			*list = append(*list, fmt.Sprint(element))
		}
	default:
		return fmt.Errorf("no field type for %T", column)
	}
	return nil
}
