package graph_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const ledger = `
process: Entry
data:
  n: Int
  text: String
  amount: Decimal
  day: Date
  paid: Boolean
  tags: { type: String, list: true }
  secret: { type: String, visibleTo: [root] }
  person: { type: Int, references: { object: Person, as: payee } }
activities:
  A: { destinations: [ben], events: [{ client: Book, actions: [done] }] }
---
{ smartobject: Person, table: person, access: { view: [ann] } }
---
directory: { users: { ann: {}, ben: {}, cy: {} } }`

func exported(t *testing.T, c *client, format, query string) (status int, _ []byte, _ error) {
	t.Helper()
	request, _ := json.Marshal(vars{"query": query})
	at := *c
	at.Path = "/export?format=" + format
	response, err := at.Post(request, "*/*")
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return response.StatusCode, body, err
}

func exportedCSV(t *testing.T, c *client, query string) [][]string {
	t.Helper()
	status, body, err := exported(t, c, "csv", query)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, status, string(body))
	rows, err := csv.NewReader(bytes.NewReader(body)).ReadAll()
	require.NoError(t, err)
	return rows
}

func TestAnExportHasEveryRowThatTheCallerMaySee(t *testing.T) {
	node := withTables(t, staffTables+"; insert into person select i, 'p' || i from generate_series(4, 1200) i", ledger)
	ann, ben := node.As("ann"), node.As("ben")
	startMany(ann, "Entry", 1100, func(i int) vars {
		return vars{"n": i, "person": 4 + i, "secret": "s", "text": strings.Repeat("x", i%2*3000)}
	})
	want := [][]string{{"n", "secret", "who.name"}}
	for i := 1099; i >= 50; i-- {
		want = append(want, []string{fmt.Sprint(i), "", fmt.Sprint("p", 4+i)})
	}
	require.Equal(t, want, exportedCSV(t, ann, `{ entryList(where: {n: {gte: 50}}, orderBy: [{n: DESC}]) { nodes { n secret who: payee { name } } } }`))
	worklist := exportedCSV(t, ben, `{ entryWorklist { nodes { text ...on EntryTask { payee { name } } } } }`)
	require.Len(t, worklist, 1101)
	require.Equal(t, []string{strings.Repeat("x", 3000), ""}, worklist[1])
	require.Len(t, exportedCSV(t, ann, `{ personList { nodes { id } } }`), 1201)
	require.Len(t, exportedCSV(t, ann, `{ instances(first: 3) { nodes { id } } }`), 4)
	require.Equal(t, [][]string{{"id"}}, exportedCSV(t, node.As("cy"), `{ tasks { nodes { id } } }`))
	require.Equal(t, [][]string{{"key._state", "count", "sum.n"}, {"ACTIVE", "1100", "604450"}}, exportedCSV(t, ann, `{ entryReport(groupBy: [_state]) { key { _state } count sum { n } } }`))

	require.Equal(t, [][]string{{"count"}, {"1100"}}, exportedCSV(t, ann, `{ entryReport { count sum @skip(if: true) { n } } }`))

	for query, want := range map[string]int{
		`{ entryList { nodes @skip(if: true) { n } } }`: http.StatusBadRequest, `{ entryList { nodes { n @include(if: false) } } }`: http.StatusBadRequest,
		`{ entryList(where: {secret: {eq: "s"}}) { nodes { n } } }`: http.StatusForbidden, `{ entryList { totalCount } }`: http.StatusBadRequest, `{ nothing }`: http.StatusBadRequest,
		`mutation { entryStart(input: {}) { id } }`: http.StatusBadRequest, `{ me { id } }`: http.StatusBadRequest, `{ events { nodes { kind } } }`: http.StatusBadRequest,
	} {
		status, body, _ := exported(t, ann, "xlsx", query)
		require.Equal(t, want, status, query)
		require.Contains(t, string(body), `"errors"`)
	}
	status, _, _ := exported(t, graphtest.NewClient(t, node.URL, "wrong"), "csv", `{ instances { nodes { id } } }`)
	require.Equal(t, http.StatusUnauthorized, status)

	// A failure after the first rows cuts the download off.
	node.exec("alter table person rename to people; create view person as select id, (1 / (id - 10))::text as name from people")
	_, _, err := exported(t, ann, "csv", `{ entryList { nodes { text payee { name } } } }`)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
}

func TestExportedCellsKeepTheirTypesAndNeverRun(t *testing.T) {
	ann := withTables(t, staffTables, ledger).As("ann")
	ann.Get(`mutation { entryStart(input: {n: -1, text: "=1+1", amount: "-12.50", day: "2027-01-04", paid: true, tags: ["@a", "b"]}) { id }
		b: entryStart(input: {text: "a,\"b\"\n007", amount: "9007199254740993"}) { id } }`)
	const query = `{ entryList(orderBy: [{_startedAt: ASC}]) { nodes { n text amount day paid tags } } }`
	require.Equal(t, [][]string{{"-1", "'=1+1", "-12.50", "2027-01-04", "true", "'@a, b"}, {"", "a,\"b\"\n007", "9007199254740993", "", "", ""}}, exportedCSV(t, ann, query)[1:])

	_, body, err := exported(t, ann, "xlsx", query)
	require.NoError(t, err)
	book, err := excelize.OpenReader(bytes.NewReader(body))
	require.NoError(t, err)
	defer func() { _ = book.Close() }()
	rows, err := book.GetRows("Sheet1", excelize.Options{RawCellValue: true})
	require.NoError(t, err)
	require.Equal(t, [][]string{{"n", "text", "amount", "day", "paid", "tags"}, {"-1", "=1+1", "-12.5", "46391", "1", "@a, b"}, {"", "a,\"b\"\n007", "9007199254740993"}}, rows)
	for cell, want := range map[string]excelize.CellType{"B2": excelize.CellTypeInlineString, "C2": excelize.CellTypeUnset, "C3": excelize.CellTypeInlineString, "E2": excelize.CellTypeBool} {
		got, err := book.GetCellType("Sheet1", cell)
		require.NoError(t, err)
		require.Equal(t, want, got, cell)
	}

	ann.Get(`mutation($t: String) { entryStart(input: {text: $t}) { id } }`, vars{"t": strings.Repeat("x", 40_000)})
	status, body, _ := exported(t, ann, "xlsx", query)
	require.Equal(t, http.StatusRequestEntityTooLarge, status)
	require.Contains(t, string(body), "a value of text is longer than")
}
