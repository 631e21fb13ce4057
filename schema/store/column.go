package store

import (
	"fmt"
	"time"

	"citetrace/schema"
)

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
