package graph_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

// tables is a node with a connection to its database, as another program would have.
type tables struct {
	*graphtest.Node
	t  *testing.T
	db *pgx.Conn
}

func withTables(t *testing.T, script string, documents ...string) tables {
	t.Helper()
	n := tables{Node: graphtest.Start(t), t: t}
	n.db = graphtest.Connect(t, n.Database)
	n.exec(script)
	require.NoError(t, n.TryDeploy(documents...))
	return n
}

func (n tables) exec(script string) {
	n.t.Helper()
	_, err := n.db.Exec(n.t.Context(), script)
	require.NoError(n.t, err)
}

// json returns the rows of a select as a list of objects. There must be some.
func (n tables) json(sql string) (text string) {
	n.t.Helper()
	require.NoError(n.t, n.db.QueryRow(n.t.Context(), "select json_agg(r)::text from ("+sql+") r").Scan(&text))
	return text
}

const northwindTables = `Category:categories CustomerCustomerDemo:customer_customer_demo CustomerDemographic:customer_demographics
	Customer:customers Employee:employees EmployeeTerritory:employee_territories OrderDetail:order_details Order:orders
	Product:products Region:region Shipper:shippers Supplier:suppliers Territory:territories UsState:us_states`

func northwind(t *testing.T, documents ...string) tables {
	t.Helper()
	script, err := os.ReadFile(graphtest.Shared(t, "data/northwind/northwind.sql"))
	require.NoError(t, err)
	for pair := range strings.FieldsSeq(northwindTables) {
		name, table, _ := strings.Cut(pair, ":")
		documents = append(documents, fmt.Sprintf("{ smartobject: %s, table: public.%s, access: { view: [ann] } }", name, table))
	}
	return withTables(t, string(script), documents...)
}

func TestNorthwindEqualsSQL(t *testing.T) {
	node := northwind(t)
	ann := node.As("ann")
	for pair := range strings.FieldsSeq(northwindTables) {
		name, table, _ := strings.Cut(pair, ":")
		var count int64
		require.NoError(t, node.db.QueryRow(t.Context(), "select count(*) from "+table).Scan(&count))
		require.Equal(t, count, ann.Get("{ "+strings.ToLower(name[:1])+name[1:]+"List { totalCount } }").Get("totalCount").Int(), table)
	}
	for query, sql := range map[string]string{
		`orderList(where: {freight: {gte: 32.38, lt: 40}, shipRegion: {ne: "RJ"}}, orderBy: [{shippedDate: DESC}, {freight: ASC}], first: 30) { nodes { id: orderId freight shipped: shippedDate } }`: `
			select order_id id, freight, shipped_date shipped from orders where freight >= 32.38::real and freight < 40 and ship_region is distinct from 'RJ'
			order by shipped_date desc nulls last, freight limit 30`,
		`orderList(where: {customer: {country: {eq: "Mexico"}}, employee: {reportsToEmployee: {lastName: {startsWith: "full"}}}}, orderBy: [{shipper: {companyName: ASC}}]) { nodes { id: orderId } }`: `
			select order_id id from orders join customers c using (customer_id) join employees e using (employee_id) join employees b on b.employee_id = e.reports_to
			join shippers s on shipper_id = ship_via where c.country = 'Mexico' and b.last_name = 'Fuller' order by s.company_name, order_id`,
		`customerList(where: {orders: {some: {orderDetails: {some: {quantity: {gt: 100}}}}, every: {freight: {gt: 1}}, none: {shipVia: {eq: 70000}}}}) { nodes { id: customerId } }`: `
			select customer_id id from customers where customer_id in (select customer_id from orders join order_details using (order_id) where quantity > 100)
			and customer_id not in (select customer_id from orders where freight <= 1) order by 1`,
		`employeeList { nodes { id: employeeId reports: employeesByReportsTo { n: totalCount } boss: reportsToEmployee { name: lastName } photo } }`: `
			select employee_id id, (select json_build_object('n', count(*)) from employees where reports_to = e.employee_id) reports,
			(select json_build_object('name', last_name) from employees where employee_id = e.reports_to) boss, encode(photo, 'base64') photo from employees e order by 1`,
		`orderReport(groupBy: [customer_country, orderDate_YEAR], where: {shipVia: {in: [1, 2]}}) { key { c: customer_country y: orderDate_YEAR } count sum { freight } max { freight } }`: `
			select json_build_object('c', country, 'y', date_trunc('year', order_date)::date) as key, count(*), json_build_object('freight', sum(freight::numeric)) sum,
			json_build_object('freight', max(freight)) max from orders join customers using (customer_id) where ship_via < 3
			group by country, date_trunc('year', order_date) order by country, date_trunc('year', order_date)`,
	} {
		got := ann.Get("{" + query + "}")
		if !got.IsArray() {
			got = got.Get("nodes")
		}
		equalJSON(t, node.json(sql), got)
	}
	equalJSON(t, `{"quantity": 12, "unitPrice": 14, "product": {"category": {"categoryName": "Dairy Products"}}}`,
		ann.Get(`{ orderDetail(orderId: 10248, productId: 11) { quantity unitPrice product { category { categoryName } } } }`))

	want := node.json(`select customer_id id, json_build_object('nodes', array(select json_build_object('id', order_id, 'lines', json_build_object('nodes',
			array(select json_build_object('quantity', quantity, 'product', json_build_object('name', product_name))
				from order_details join products using (product_id) where order_id = o.order_id order by product_id desc limit 2)))
		from orders o where customer_id = c.customer_id order by freight desc limit 3)) orders from customers c order by 1`)
	statements := node.Statements(func() {
		equalJSON(t, want, ann.Get(`{ customerList(first: 100) { nodes { id: customerId orders(orderBy: [{freight: DESC}], first: 3) { nodes { id: orderId
			lines: orderDetails(orderBy: [{productId: DESC}], first: 2) { nodes { quantity product { name: productName } } } } } } } }`).Get("nodes"))
	})
	require.Len(t, statements, 4, "one for each level")
}

func TestPagingThroughATableInBothDirections(t *testing.T) {
	node := northwind(t)
	ann := node.As("ann")
	const page = `query($after: String, $before: String, $first: Int, $last: Int) {
		orderList(orderBy: [{customer: {region: DESC}}, {freight: ASC}], after: $after, before: $before, first: $first, last: $last) {
			nodes { id: orderId } pageInfo { startCursor endCursor hasNextPage hasPreviousPage } } }`
	var forward, backward []string
	for given, more := (vars{"first": 97}), true; more; {
		got := ann.Get(page, given)
		forward, given["after"], more = append(forward, list(got.Get("nodes"))...), got.Get("pageInfo.endCursor").Str, got.Get("pageInfo.hasNextPage").Bool()
	}
	for given, more := (vars{"last": 97}), true; more; {
		got := ann.Get(page, given)
		backward, given["before"], more = append(list(got.Get("nodes")), backward...), got.Get("pageInfo.startCursor").Str, got.Get("pageInfo.hasPreviousPage").Bool()
	}
	require.Equal(t, forward, backward)
	require.JSONEq(t, node.json("select order_id id from orders join customers using (customer_id) order by region desc nulls last, freight, order_id desc"), "["+strings.Join(forward, ",")+"]")
}

const release = `
process: Release
data:
  orderId: { type: Int, indexed: true, references: { object: Order, as: order } }
  lines: { type: Object, list: true, fields: { productId: { type: Int, references: Product }, count: Int } }
  line: { type: Object, fields: { orderId: Int, productId: Int }, references: { object: OrderDetail, as: detail } }
  carriers: { type: Long, list: true, references: { object: Shipper, as: shippers } }
activities:
  Check: { destinations: [ann, ben], events: [{ client: Check, actions: [pass] }] }`

func TestAWorklistIsFilteredAndSortedByItsOrders(t *testing.T) {
	node := northwind(t, release, "directory: { users: { ann: {}, ben: {} } }")
	ann, ben := node.As("ann"), node.As("ben")
	startMany(ann, "Release", 300, func(i int) vars { return vars{"orderId": 10240 + i} }) // of which eight are no orders
	const worklist = `{ releaseWorklist(where: {order: {shipCountry: {eq: "Germany"}}}, orderBy: [{order: {freight: DESC}}], first: 20) {
		totalCount nodes { id: orderId order { freight customer { name: companyName } } } } }`
	const sql = `select order_id id, json_build_object('freight', freight, 'customer', json_build_object('name', company_name)) as order
		from orders join customers using (customer_id) where ship_country = 'Germany' and order_id < 10540 order by freight desc limit 20`
	before := node.json(sql)
	require.Len(t, node.Statements(func() { equalJSON(t, before, ann.Get(worklist).Get("nodes")) }), 3)
	node.exec("update orders set ship_country = 'Germany', freight = 5000 where order_id = 10248")
	require.NotEqual(t, before, node.json(sql))
	equalJSON(t, node.json(sql), ann.Get(worklist).Get("nodes"))

	equalJSON(t, node.json(`select json_build_object('c', ship_country) as key, count(*) from generate_series(10240, 10539) order_id left join orders using (order_id)
		group by ship_country order by ship_country`), ann.Get(`{ releaseReport(groupBy: [order_shipCountry]) { key { c: order_shipCountry } count } }`))
	require.EqualValues(t, 8, ann.Get(`{ releaseList(where: {order: {orderId: {isNull: true}}}) { totalCount } }`).Get("totalCount").Int())

	// Ben has the tasks, but no right to the table.
	equalJSON(t, `{"totalCount": 0, "nodes": []}`, ben.Get(worklist))
	equalJSON(t, `[{"orderId": 10539, "order": null}]`, ben.Get(`{ releaseWorklist(orderBy: [{order: {freight: DESC}}, {orderId: DESC}], first: 1) { nodes { orderId order { freight } } } }`).Get("nodes"))
	equalJSON(t, `[{"key": {"c": null}, "count": 300}]`, ben.Get(`{ releaseReport(groupBy: [order_shipCountry]) { key { c: order_shipCountry } count } }`))
}

func TestReferencesInListsAndObjects(t *testing.T) {
	ann := northwind(t, release, "directory: { users: { ann: {} } }").As("ann")
	ann.Get(`mutation { releaseStart(input: {}) { id } }`)
	const shown = `{ lines { product { productName } } detail { quantity } shippers { companyName } }`
	const want = `{"lines": [{"product": {"productName": "Chai"}}, {"product": null}], "detail": {"quantity": 12}, "shippers": [{"companyName": "United Package"}, null]}`
	equalJSON(t, want, ann.Get(`mutation { releaseStart(input: {lines: [{productId: 1, count: 2}, {count: 5}], line: {orderId: 10248, productId: 11}, carriers: [2, 99999999999]}) `+shown+` }`))
	for _, where := range []string{
		`lines: {some: {count: {eq: 2}, product: {category: {categoryName: {eq: "Beverages"}}}}}`, `detail: {quantity: {eq: 12}}`, `shippers: {some: {companyName: {contains: "united"}}}`,
	} {
		equalJSON(t, "["+want+"]", ann.Get(`{ releaseList(where: {`+where+`}) { nodes `+shown+` } }`).Get("nodes"))
	}
	require.Empty(t, ann.Get(`{ releaseList(where: {lines: {some: {count: {eq: 5}, product: {productId: {eq: 1}}}}}) { nodes { id } } }`).Get("nodes").Array(), "both must hold for one line")
}
