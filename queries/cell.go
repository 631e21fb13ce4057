package queries

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/duckdb/duckdb-go/v2"
)

// cell converts one of the driver's values, whose DuckDB type is dbType.
func cell(value any, dbType string) any {
	switch v := value.(type) {
	case nil, bool, int64, float64, string:
		return value
	case int8, int16, int32:
		return reflect.ValueOf(v).Int()
	case uint8, uint16, uint32, uint64:
		return cell(new(big.Int).SetUint64(reflect.ValueOf(v).Uint()), dbType)
	case *big.Int:
		if v.IsInt64() {
			return v.Int64()
		}
		return json.Number(v.String())
	case float32:
		return decimalCell(strconv.FormatFloat(float64(v), 'g', -1, 32))
	case duckdb.Decimal:
		return decimalCell(v.String())
	case time.Time:
		return timeCell(v, dbType)
	case []byte:
		return bytesCell(v, dbType)
	case duckdb.Interval:
		return intervalCell(v)
	case duckdb.Union:
		return cell(v.Value, "")
	case []any, map[string]any, duckdb.OrderedMap:
		return nestedCell(v, dbType)
	}
	return fmt.Sprint(value)
}

// decimalCell keeps the digits of a number that a float64 would round.
func decimalCell(digits string) any {
	const exact = 16 // fifteen digits and a point
	if number, err := strconv.ParseFloat(digits, 64); err == nil && len(digits) <= exact {
		return number
	}
	return json.Number(digits)
}

func timeCell(t time.Time, dbType string) any {
	// The driver gives DuckDB's infinities as its last and first moments.
	if year := t.Year(); year >= 294247 {
		return "infinity"
	} else if year <= -290308 {
		return "-infinity"
	}
	switch dbType {
	case "TIME":
		return t.Format("15:04:05.999999")
	case "TIMETZ":
		return t.Format("15:04:05.999999Z07:00")
	}
	return t.UTC()
}

// bytesCell spells a UUID or a blob as DuckDB does.
func bytesCell(data []byte, dbType string) string {
	if dbType == "UUID" {
		id := duckdb.UUID(data)
		return id.String()
	}
	var text strings.Builder
	for _, b := range data {
		if b < ' ' || b > '~' || b == '\\' {
			fmt.Fprintf(&text, `\x%02X`, b)
		} else {
			text.WriteByte(b)
		}
	}
	return text.String()
}

func intervalCell(v duckdb.Interval) string {
	var parts []string
	if v.Months != 0 {
		parts = append(parts, fmt.Sprintf("%d months", v.Months))
	}
	if v.Days != 0 {
		parts = append(parts, fmt.Sprintf("%d days", v.Days))
	}
	if v.Micros != 0 || parts == nil {
		const perHour = 3600e6
		sign, micros := "", v.Micros
		if micros < 0 {
			sign, micros = "-", -micros
		}
		parts = append(parts, fmt.Sprintf("%s%02d:%s", sign, micros/perHour, time.UnixMicro(micros).UTC().Format("04:05.999999")))
	}
	return strings.Join(parts, " ")
}

func nestedCell(value any, dbType string) any {
	object := Object{}
	switch v := value.(type) {
	case []any:
		element := dbType[:max(strings.LastIndexByte(dbType, '['), 0)]
		for i := range v {
			v[i] = memberCell(v[i], element)
		}
		return v
	case duckdb.OrderedMap:
		types, values := append(typeArguments(dbType), "", ""), v.Values()
		for i, key := range v.Keys() {
			object = append(object, Field{fmt.Sprint(memberCell(key, types[0])), memberCell(values[i], types[1])})
		}
	case map[string]any:
		// The driver loses a struct's order, which its type still has. JSON has no type.
		for _, member := range typeArguments(dbType) {
			name, memberType := cutName(member)
			if value, ok := v[name]; ok {
				object = append(object, Field{name, memberCell(value, memberType)})
				delete(v, name)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(v)) {
			object = append(object, Field{name, cell(v[name], "")})
		}
	}
	return object
}

// memberCell spells a date, since no column's Kind tells it from a time.
func memberCell(value any, dbType string) any {
	member := cell(value, dbType)
	if date, ok := member.(time.Time); ok && dbType == "DATE" {
		return date.Format(time.DateOnly)
	}
	return member
}

// cutName splits a struct's member, as in "a ""b""" INTEGER.
func cutName(member string) (name, dbType string) {
	for i := 1; i < len(member)-1; i++ {
		if member[i] == '"' {
			if i++; member[i] != '"' {
				return strings.ReplaceAll(member[1:i-1], `""`, `"`), member[i+1:]
			}
		}
	}
	return member, ""
}

// typeArguments splits what the outer brackets of MAP(…) or STRUCT(…) hold.
func typeArguments(dbType string) (arguments []string) {
	depth, start, isQuoted := 0, 0, false
	for i, r := range dbType {
		switch {
		case r == '"':
			isQuoted = !isQuoted
		case isQuoted:
		case r == '(':
			if depth++; depth == 1 {
				start = i + 1
			}
		case r == ')' && depth > 1:
			depth--
		case (r == ',' || r == ')') && depth == 1:
			arguments, start = append(arguments, strings.TrimSpace(dbType[start:i])), i+1
		}
	}
	return arguments
}
