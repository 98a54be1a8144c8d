{ smartobject: Customer, table: customers, access: { view: [group:staff] } }
---
{ smartobject: Order, table: orders, access: { view: [group:staff] } }
---
{ smartobject: OrderDetail, table: order_details, access: { view: [group:staff] } }
