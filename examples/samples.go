package examples

import "time"

type data = map[string]any

// sample is an instance, and what people have done on it so far.
type sample struct {
	user, process string
	data          data
	steps         []step
}

type step struct {
	user, action, comment string
	data                  data
}

func order(user string, id int64, amount, region, customer string, steps ...step) sample {
	return sample{user, "OrderApproval", data{"orderId": id, "amount": amount, "region": region, "customer": customer, "contract": "Net 30 days."}, steps}
}

func equipment(user, purpose, category, justification string, items []any, steps ...step) sample {
	given := data{"purpose": purpose, "category": category, "neededBy": inDays(21), "items": items}
	if justification != "" {
		given["justification"] = justification
	}
	return sample{user, "EquipmentRequest", given, steps}
}

func item(name string, quantity int64, price string) any {
	return data{"name": name, "quantity": quantity, "price": price}
}

func inDays(days int) string { return time.Now().AddDate(0, 0, days).Format(time.DateOnly) }

// samples are oldest first, so the orders that wait are at the top of the inbox.
func samples() []sample {
	return []sample{
		order("alice", 8995, "4120.00", "NORTH", "Fjord Cycles", step{user: "bob", action: "approve"}),
		order("dave", 8996, "760.40", "EAST", "Tatra Timber", step{user: "carol", action: "approve"}),
		order("alice", 8997, "22900.00", "WEST", "Harbour Freight Lines", step{user: "bob", action: "decline", comment: "Above their credit limit."}),
		order("dave", 8998, "315.00", "SOUTH", "Casa Oliva", step{user: "bob", action: "approve"}),
		order("bob", 8999, "2680.75", "EAST", "Tatra Timber", step{user: "carol", action: "approve", comment: "Matches the contract."}),
		equipment("alice", "Headsets for the support desk", "OTHER", "", []any{item("Headset", 4, "79.00")},
			step{user: "bob", action: "approve"}, step{user: "yuki", action: "booked"},
			step{user: "oskar", action: "ordered", data: data{"orderNumber": "PO-1041"}}, step{user: "alice", action: "received"}),
		equipment("oskar", "Espresso machine for the second floor", "OTHER", "", []any{item("Espresso machine", 1, "1890.00")},
			step{user: "nadia", action: "reject", data: data{"reason": "The one on the first floor is new."}}),
		equipment("bob", "Design software for the team", "SOFTWARE", "", []any{item("Licence for a year", 3, "540.00")},
			step{user: "nadia", action: "approve"}, step{user: "yuki", action: "booked"}),
		equipment("oskar", "Standing desks for the sales room", "FURNITURE", "The desks are twelve years old, and two no longer adjust.",
			[]any{item("Standing desk", 8, "489.00"), item("Cable tray", 8, "24.50")},
			step{user: "nadia", action: "approve", comment: "Long overdue."}, step{user: "yuki", action: "support", comment: "It fits this year's budget."}),
		equipment("alice", "Laptop for the new colleague", "COMPUTERS", "", []any{item("Laptop, 14 inch", 1, "1349.00"), item("Monitor", 2, "219.00")}),
		// Dave has no manager, so this one fails, and waits to be repaired.
		{"dave", "LeaveRequest", data{"firstDay": inDays(30), "days": int64(2), "kind": "TRAINING"}, nil},
		{"alice", "LeaveRequest", data{"firstDay": inDays(45), "days": int64(10)}, nil},
		order("alice", 9001, "1250.00", "NORTH", "Fjord Cycles"),
		order("dave", 9002, "89.90", "SOUTH", "Casa Oliva"),
		order("alice", 9003, "14300.50", "WEST", "Harbour Freight Lines"),
	}
}
