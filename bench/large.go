package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

// large measures what goes through every instance of the read workloads.
func (l *lab) large(ctx context.Context, results *figures) error {
	n, orders, err := l.loaded(ctx)
	if err != nil {
		return err
	}
	auditor, err := command("token", "auditor", "--database-url", l.url("reads"))
	if err != nil {
		return err
	}
	return errors.Join(l.report(ctx, n, auditor, results), n.export(auditor, "csv", results), n.export(auditor, "xlsx", results), l.index(n, auditor, orders, results))
}

// indexTotals writes the report's SQL for the process's index table, whose names end in hashes.
const indexTotals = `select format('select %I, count(*), sum(%I)::text from routeslip.%I',
		min(column_name) filter (where column_name ^@ 'f_region_'), min(column_name) filter (where column_name ^@ 'f_amount_'), table_name)
	from information_schema.columns where table_schema = 'routeslip' and table_name ^@ 'index_order_' group by table_name`

// report compares with the same totals in SQL: on our own table, and on the peers' narrower one.
func (l *lab) report(ctx context.Context, n *node, token string, results *figures) error {
	c, err := dial(n.address)
	if err != nil {
		return err
	}
	defer func() { _ = c.Close() }()
	own, err := pgx.Connect(ctx, l.url("reads"))
	if err != nil {
		return err
	}
	defer func() { _ = own.Close(ctx) }()
	peers, err := pgx.Connect(ctx, l.url("peers"))
	if err != nil {
		return err
	}
	defer func() { _ = peers.Close(ctx) }()
	var totals string
	if err := own.QueryRow(ctx, indexTotals).Scan(&totals); err != nil {
		return err
	}
	queries := map[*pgx.Conn]string{own: totals, peers: "select region, count(*), sum(amount)::text from order_data"}
	var times []float64
	ratios := map[*pgx.Conn][]float64{}
	for range 5 * *rounds {
		began := time.Now()
		body, err := c.post(token, document(`{ r: orderReport(groupBy: [region]) { key { region } count sum { amount } } }`), `{}`)
		if err != nil {
			return err
		}
		ours := time.Since(began).Seconds()
		times = append(times, ours)
		for db, sql := range queries {
			began, want := time.Now(), ""
			err := db.QueryRow(ctx, "select json_agg(r)::text from ("+sql+" group by 1 order by 1) r").Scan(&want)
			ratios[db] = append(ratios[db], ours/time.Since(began).Seconds())
			if err != nil || !slices.Equal(values(gjson.GetBytes(body, "data.r")), values(gjson.Parse(want))) {
				return errors.Join(err, errors.New("the report differs from SQL"))
			}
		}
	}
	results.note(measure{"report", 1000 * median(times), "ms", nil})
	results.note(measure{"report over SQL", median(ratios[own]), "times", atMost(1.2)})
	results.note(measure{"report over a narrow table", median(ratios[peers]), "times", nil})
	return nil
}

func (n *node) resident() float64 {
	size, _ := n.megabytes("VmRSS") // a node that has gone fails the download
	return size
}

func (n *node) export(token, format string, results *figures) error {
	query := url.Values{"format": {format}, "query": {`{ orderList { nodes { id _folio _startedAt amount region customer due } } }`}}
	request, err := http.NewRequest(http.MethodGet, "http://"+n.address+"/export?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	before, began, done := n.resident(), time.Now(), make(chan error)
	go func() { done <- download(request, format == "csv") }()
	for most := before; ; most = max(most, n.resident()) {
		select {
		case err := <-done:
			results.note(measure{"export " + format, time.Since(began).Seconds(), "s", nil})
			results.note(measure{"export " + format + ", memory", most - before, "MB", atMost(100)})
			return err
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func download(request *http.Request, countLines bool) error {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK || !countLines {
		if _, err = io.Copy(io.Discard, response.Body); err == nil && response.StatusCode != http.StatusOK {
			err = errors.New(response.Status)
		}
		return err
	}
	lines, count := bufio.NewScanner(response.Body), -1
	for lines.Scan() {
		count++
	}
	if count != *tasks {
		return fmt.Errorf("the export has %d rows", count)
	}
	return lines.Err()
}

// index makes a field indexed while clients read worklists and write that field.
func (l *lab) index(n *node, token string, orders []started, results *figures) error {
	source, err := os.ReadFile("project/order.yaml")
	if err != nil {
		return err
	}
	file := filepath.Join(l.dir, "order.yaml")
	if err := os.WriteFile(file, []byte(strings.Replace(string(source), "number: { type: Int,", "number: { indexed: true, type: Int,", 1)), 0o600); err != nil {
		return err
	}
	var done atomic.Bool
	var failed, slowest atomic.Int64
	var working errgroup.Group
	mark := -1 - rand.IntN(1<<30)
	for range 4 {
		working.Go(func() error { return n.disturb(token, orders, mark, &done, &failed, &slowest) })
	}
	began := time.Now()
	err = n.deploy(file)
	done.Store(true)
	results.note(measure{"indexing", time.Since(began).Seconds(), "s", nil})
	if err := errors.Join(err, working.Wait()); err != nil {
		return err
	}
	results.note(measure{"indexing, failed requests", float64(failed.Load()), "", atMost(0)})
	results.note(measure{"indexing, slowest request", float64(slowest.Load()) / 1e6, "ms", nil})
	return n.deploy("project/order.yaml")
}

// disturb ends by checking that the new index finds what it has written.
func (n *node) disturb(token string, orders []started, mark int, done *atomic.Bool, failed, slowest *atomic.Int64) error {
	c, err := dial(n.address)
	if err != nil {
		return err
	}
	defer func() { _ = c.Close() }()
	update, reads := document(`mutation($i: ID!, $n: Int!) { orderUpdate(id: $i, input: {number: $n}) { id } }`), routeslipReader(n, orders)
	var written []string
	for dice := rand.New(rand.NewPCG(rand.Uint64(), 0)); !done.Load(); time.Sleep(10 * time.Millisecond) {
		d, began := newDraw(dice), time.Now()
		_, readErr := reads.ask(c, "r2", d)
		if _, err := c.post(token, update, `{"i":%q,"n":%d}`, orders[d.order].ID, mark); err != nil || readErr != nil {
			failed.Add(1)
		} else if len(written) < 10_000 && !slices.Contains(written, orders[d.order].ID) {
			written = append(written, orders[d.order].ID)
		}
		slowest.Store(max(slowest.Load(), int64(time.Since(began))))
	}
	body, err := c.post(token, document(`query($i: [ID!], $n: Int) { l: orderList(where: {id: {in: $i}, number: {eq: $n}}) { totalCount } }`),
		`{"i":["%s"],"n":%d}`, strings.Join(written, `","`), mark)
	if err == nil && gjson.GetBytes(body, "data.l.totalCount").Int() != int64(len(written)) {
		err = errors.New("the new index lacks writes that were made while it was filled")
	}
	return err
}
