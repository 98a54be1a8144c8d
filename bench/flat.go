package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const (
	// flatLength is short enough that the narrowest filter fills a page of the smaller load.
	flatLength = 5
	flatTries  = 51
	deepPage   = 1000
)

// groupCounts are those of the users who read. Each is in the largest groups, and 100 groups have tasks.
var groupCounts = []int{1, 20, 300}

// visitor is a connection to a node, with a key for each of groupCounts.
type visitor struct {
	*client
	keys       map[int]string
	originator string
}

func (l *lab) visit(n *node, database string) (v visitor, err error) {
	directory, file := "directory:\n  users:\n", filepath.Join(l.dir, "visitors.yaml")
	for _, count := range groupCounts {
		groups := make([]string, count)
		for g := range groups {
			groups[g] = fmt.Sprint("g", g)
		}
		directory += fmt.Sprintf("    in%d: { groups: [%s] }\n", count, strings.Join(groups, ", "))
	}
	if err := os.WriteFile(file, []byte(directory), 0o600); err != nil {
		return v, err
	}
	if err := n.deploy(file); err != nil {
		return v, err
	}
	v.keys, v.originator = map[int]string{}, n.tokens[0]
	for _, count := range groupCounts {
		if v.keys[count], err = command("token", fmt.Sprint("in", count), "--database-url", l.url(database)); err != nil {
			return v, err
		}
	}
	v.client, err = dial(n.address)
	return v, err
}

// time returns the milliseconds of a request whose answer must have so many nodes.
func (v visitor) time(token, text string, nodes int) (float64, error) {
	began := time.Now()
	body, err := v.post(token, document(text), `{}`)
	took := time.Since(began)
	if got := gjson.GetBytes(body, "data.l.nodes.#").Int(); err == nil && got != int64(nodes) {
		err = fmt.Errorf("%s has %d nodes", text, got)
	}
	return took.Seconds() * 1000, err
}

// inTurn returns the medians of two requests.
func inTurn(a, b func() (float64, error)) (first, second float64, _ error) {
	var as, bs []float64
	for range flatTries {
		x, errA := a()
		y, errB := b()
		if err := errors.Join(errA, errB); err != nil {
			return 0, 0, err
		}
		as, bs = append(as, x), append(bs, y)
	}
	return median(as), median(bs), nil
}

// flat compares pages of the read workloads' tasks with those of a tenth as many.
func (l *lab) flat(ctx context.Context, results *figures) error {
	large, _, err := l.loaded(ctx)
	if err != nil {
		return err
	}
	small, err := l.tenth(ctx)
	if err != nil {
		return err
	}
	all, errAll := l.visit(large, "reads")
	tenth, errTenth := l.visit(small, "tenth")
	if err := errors.Join(errAll, errTenth); err != nil {
		return err
	}
	defer func() { _, _ = all.Close(), tenth.Close() }()
	return errors.Join(firstPages(all, tenth, results), ownAndTotal(all, tenth, results), all.deepPage(results))
}

func firstPages(all, tenth visitor, results *figures) error {
	arguments := []string{`where: {amount: {gte: 9990}}`, `where: {amount: {gte: 9000}}`, `where: {amount: {gte: 0}}`}
	for _, field := range []string{"amount", "region", "customer", "due", "_dueAt", "_priority"} {
		arguments = append(arguments, "orderBy: {"+field+": ASC}", "orderBy: {"+field+": DESC}")
	}
	for _, groups := range groupCounts {
		var worst, slowest float64
		for _, argument := range arguments {
			length := 50
			if strings.Contains(argument, "9990") {
				length = flatLength
			}
			text := fmt.Sprintf(`{ l: orderWorklist(first: %d, %s) { nodes { id amount region customer due } } }`, length, argument)
			large, small, err := inTurn(
				func() (float64, error) { return all.time(all.keys[groups], text, length) },
				func() (float64, error) { return tenth.time(tenth.keys[groups], text, length) })
			if err != nil {
				return err
			}
			log.Printf("%3d groups, %-30s %7.2f ms, and %7.2f for a tenth", groups, argument, large, small)
			worst, slowest = max(worst, large/small), max(slowest, large)
		}
		results.note(measure{fmt.Sprintf("pages, %d groups, over a tenth", groups), worst, "times", atMost(1.5)})
		results.note(measure{fmt.Sprintf("pages, %d groups, slowest", groups), slowest, "ms", nil})
	}
	return nil
}

func ownAndTotal(all, tenth visitor, results *figures) error {
	const own = `{ l: orderList(first: 20, where: {_originator: {eq: "u0"}}) { nodes { id _state amount } } }`
	large, small, err := inTurn(
		func() (float64, error) { return all.time(all.originator, own, 20) },
		func() (float64, error) { return tenth.time(tenth.originator, own, 20) })
	results.note(measure{"my requests", large, "ms", nil})
	results.note(measure{"my requests, over a tenth", large / small, "times", atMost(1.5)})
	if err != nil {
		return err
	}
	const total = `{ l: orderWorklist { totalCount } }`
	large, small, err = inTurn(
		func() (float64, error) { return all.time(all.keys[1], total, 0) },
		func() (float64, error) { return tenth.time(tenth.keys[1], total, 0) })
	results.note(measure{"totalCount, largest group", large, "ms", nil})
	results.note(measure{"totalCount, over a tenth", large / small, "times", atMost(12)})
	return err
}

func (v visitor) deepPage(results *figures) error {
	page := func(after string) string {
		return `{ l: orderWorklist(first: 50, orderBy: {amount: DESC}, after: ` + after + `) { nodes { id amount } pageInfo { endCursor } } }`
	}
	after := "null"
	for range min(deepPage-1, *tasks/1000) {
		body, err := v.post(v.keys[20], document(page(after)), `{}`)
		if err != nil {
			return err
		}
		after = gjson.GetBytes(body, "data.l.pageInfo.endCursor").Raw
	}
	deep, first, err := inTurn(
		func() (float64, error) { return v.time(v.keys[20], page(after), 50) },
		func() (float64, error) { return v.time(v.keys[20], page("null"), 50) })
	results.note(measure{"page 1,000 over page 1", deep / first, "times", atMost(1.5)})
	return err
}
