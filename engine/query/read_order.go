package query

import (
	"errors"
	"fmt"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
)

// ReadOrder reads an order such as [{amount: "DESC"}, {order: {freight: "ASC"}}].
func ReadOrder(t Type, orderBy []any, u *directory.User) ([]Order, error) {
	if len(orderBy) > MaxOrders {
		return nil, fault.Within("orderBy", fault.New(fault.LimitExceeded, "may have at most %d items", MaxOrders))
	}
	order, r := make([]Order, len(orderBy)), &reader{user: u}
	for i, item := range orderBy {
		var err error
		if order[i], err = r.order(t, "", item); err != nil {
			return nil, fault.Within(fmt.Sprintf("orderBy[%d]", i), err)
		}
	}
	return order, nil
}

func (r *reader) order(t Type, at Property, item any) (order Order, _ error) {
	given, _ := item.(map[string]any)
	if len(given) != 1 {
		return order, errors.New("must name exactly one field; to sort by several, give a list")
	}
	for name, direction := range given {
		m, err := r.member(t, at, name)
		switch {
		case err != nil:
		case direction == nil || m.List:
			err = errors.New("must be ASC or DESC")
		case m.Of != nil:
			order, err = r.order(m.Of, m.Source, direction)
		default:
			order = Order{m.Source, direction == "DESC"}
		}
		if err != nil {
			return order, fault.Within(name, err)
		}
	}
	return order, nil
}
