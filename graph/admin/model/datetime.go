package model

import (
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
)

// MarshalDateTime writes a DateTime.
func MarshalDateTime(t time.Time) graphql.Marshaler { return graphql.MarshalTime(t) }

// UnmarshalDateTime reads one as /graphql does. gqlgen's own takes "" for the year 1.
func UnmarshalDateTime(raw any) (time.Time, error) {
	read, err := value.DateTime.Read(raw)
	if err != nil {
		return time.Time{}, fault.New(fault.BadInput, "a DateTime %v", err)
	}
	return read.(time.Time), nil
}
