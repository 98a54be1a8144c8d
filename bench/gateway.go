package main

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"
)

// northwindScript is optional data, which lies beside the checkout.
const northwindScript = "../../shared/data/northwind/northwind.sql"

// gateway measures nested queries on tables, and what a large field costs those who do not ask for it.
func (l *lab) gateway(ctx context.Context, results *figures) error {
	if err := l.emptyDatabase(ctx, "gateway"); err != nil {
		return err
	}
	directory, file := "directory:\n  users:\n", filepath.Join(l.dir, "staff.yaml")
	for user := range userCount {
		directory += fmt.Sprintf("    u%d: { groups: [staff] }\n", user)
	}
	if err := os.WriteFile(file, []byte(directory), 0o600); err != nil {
		return err
	}
	n, err := l.routeslip("gateway", "gateway/contracts.yaml", file)
	if err != nil {
		return err
	}
	return errors.Join(l.northwind(ctx, n, results), l.onDemand(ctx, n, results))
}

var countries = []string{"USA", "Germany", "France", "Brazil", "UK", "Spain", "Mexico", "Venezuela"}

func (l *lab) northwind(ctx context.Context, n *node, results *figures) error {
	script, err := os.ReadFile(northwindScript)
	if err != nil {
		log.Print("there is no ", northwindScript, ", so that workload is left out")
		return nil
	}
	if err := errors.Join(l.exec(ctx, "gateway", string(script), "create index on orders (customer_id, order_id)", "vacuum analyze"), n.deploy("gateway/northwind.yaml")); err != nil {
		return err
	}
	address, err := l.serve(peerEnvironment, "node", "peers/postgraphile/server.js", l.url("gateway"), "PORT")
	if err != nil {
		return err
	}
	const shape = `query($c: String!) { rows: %s { nodes { companyName orders: %s(first: 10) { nodes { orderId orderDate freight
		lines: %s(first: 10) { nodes { productId quantity unitPrice } } } } } } }`
	asking := func(name, address string, q query) reader {
		return reader{name: name, address: address, ask: func(c *client, _ string, d draw) ([]byte, error) {
			return c.post(n.tokens[d.user], q, `{"c":%q}`, countries[d.region])
		}}
	}
	readers := []reader{
		asking("routeslip", n.address, document(fmt.Sprintf(shape, "customerList(where: {country: {eq: $c}}, first: 20)", "orders", "orderDetails"))),
		asking("postgraphile", address, document(fmt.Sprintf(shape, "allCustomers(condition: {country: $c}, first: 20)", "ordersByCustomerId", "orderDetailsByOrderId"))),
	}
	if err := agree(readers); err != nil {
		return err
	}
	return compete(readers, []string{"northwind"}, results)
}

// agree checks that the servers give the same values.
func agree(readers []reader) error {
	for country := range countries {
		var answers [][]string
		for _, r := range readers {
			c, err := dial(r.address)
			if err != nil {
				return err
			}
			body, err := r.ask(c, "", draw{region: country})
			if answers = append(answers, values(gjson.ParseBytes(body))); errors.Join(err, c.Close()) != nil {
				return fmt.Errorf("%s: %w", r.name, err)
			}
		}
		if len(answers[0]) < 50 || !slices.Equal(answers[0], answers[1]) {
			return fmt.Errorf("the answers for %s differ", countries[country])
		}
	}
	return nil
}

// onDemand lists two processes that differ only in a megabyte on each instance of one.
func (l *lab) onDemand(ctx context.Context, n *node, results *figures) error {
	c, err := dial(n.address)
	if err != nil {
		return err
	}
	defer func() { _ = c.Close() }()
	noise := make([]byte, 3<<18)
	_, _ = rand.Read(noise)
	texts := map[string]string{"light": "", "heavy": base64.StdEncoding.EncodeToString(noise)}
	for i := range 500 {
		for process, text := range texts {
			start := document(`mutation($n: Int, $t: String) { ` + process + `Start(input: {number: $n, party: "Fjord Cycles", text: $t}) { id } }`)
			if _, err := c.post(n.tokens[0], start, `{"n":%d,"t":"%s"}`, i, text); err != nil {
				return err
			}
		}
	}
	if err := l.exec(ctx, "gateway", "vacuum analyze", "checkpoint"); err != nil {
		return err
	}
	var ratios []float64
	for range 3 * *rounds {
		rates := map[string]float64{}
		for process := range texts {
			q := document(`{ ` + process + `Worklist(first: 50) { nodes { id number party } } }`)
			r := reader{address: n.address, ask: func(c *client, _ string, _ draw) ([]byte, error) { return c.post(n.tokens[0], q, `{}`) }}
			if rates[process], err = r.run("", *length/5); err != nil {
				return err
			}
		}
		ratios = append(ratios, rates["light"]/rates["heavy"])
	}
	results.note(measure{"page beside 1 MB fields", median(ratios), "times", atMost(1.1)})
	return nil
}
