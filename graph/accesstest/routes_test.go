package accesstest

// route is one way to data. Those who have all of its rights get an answer with
// its proof, and with each of its marks that they may see. All others get none.
type route struct {
	// query is GraphQL, or a path.
	query string
	who   rights
	proof string
	shows []string
	// first is a mutation by which a user makes it possible.
	first, firstBy string
	// unseenBy are rights that give no sight of the instance after that.
	unseenBy rights
}

// fragments select every field of an instance, a task and an event.
var fragments = map[string]string{
	"instance": `on Instance { id _process _version _folio _state _originator { id } _startedAt _finishedAt _revision _activities _canManage _canRecall
		...data _tasks { ...task } _history { totalCount nodes { ...event } } _waits { name serialNumber } _errors { message }
		_slip { status assignees user { id } action comment } _diagram { steps { destinations } lines { taken conditions { when } } } }`,
	"task": `on Task { id _serialNumber _process _activity _clientEvent _folio _status _owner { id } _assignees _instructions _actions _platforms _url
		_createdAt _dueAt _priority _draft _instance { ...data } ... on ClaimCheck { remark }
		... on ClaimTask { amount salary notes payslip { name } supplier { name iban } } }`,
	"event":    `on Event { cursor kind name at actor { id } instance { ...data } task { ...task } data }`,
	"data":     `on Claim { title amount salary notes receipt { name } payslip { name } supplier { name iban } }`,
	"supplier": `on Supplier { name iban parent { name iban } }`,
}

var (
	ofData     = []string{"plain-title", "1424242421", "1919191912", "secret-notes"}
	ofTask     = append([]string{"task-draft", "secret-payslip"}, ofData...)
	ofHistory  = append([]string{"plain-comment", "secret-remark"}, ofData...)
	ofInstance = append([]string{"task-draft", "secret-payslip", "secret-rule"}, ofHistory...)
	ofRows     = []string{"north-name", "north-iban", "south-name", "south-iban"}
)

const one = `"totalCount":1`

var queries = []route{
	// Objects, with their history, slips and errors.
	{query: `me { id }`, proof: `"id"`},
	{query: `node(id: $instance) { ...instance }`, who: views, shows: ofInstance},
	{query: `node(id: $task) { ...task }`, who: views, shows: ofTask},
	{query: `instance(id: $instance) { ...instance }`, who: views, proof: "by zero", shows: ofInstance},
	{query: `instance(id: $instance) { _errors { message } }`, who: views, proof: "by zero", shows: []string{"secret-notes"}},
	{query: `claim(id: $instance) { ...instance }`, who: views, proof: `"UPCOMING"`, shows: ofInstance},
	{query: `task(serialNumber: $wait) { ...task }`, proof: `"task":null`},
	{query: `task(id: $task) { ...task }`, who: views, shows: ofTask},
	{query: `processes { fields { name default } activities { fields { default } } diagram { lines { conditions { when } } } }`, shows: []string{"secret-rule"}},
	{query: `routeslipPrincipals(search: "abe") { id }`, proof: "abe"},
	{query: `routeslipForm(task: $task) { fields { name value derived } problems { message } }`, who: views, shows: []string{"plain-title", "secret-notes"}},
	{query: `routeslipForm(task: $task, action: "approve", data: { amount: 13 }) { fields { value derived } problems { message } }`, who: views, proof: "fields"},
	{query: `routeslipForm(instance: $instance, data: { amount: 14 }) { fields { value derived } problems { message } }`, who: views, proof: "fields"},
	{query: `routeslipStartDrafts { data }`, who: originates, shows: []string{"start-draft"}},
	{query: `notificationSubscriptions { id where }`, proof: `"id"`},
	// Lists and counts.
	{query: `instances { totalCount nodes { ...instance } }`, who: views, proof: one, shows: ofInstance},
	{query: `claimList { totalCount edges { cursor node { ...instance } } pageInfo { endCursor } }`, who: views, proof: one, shows: ofInstance},
	{query: `tasks(assignee: "group:reviewers") { totalCount nodes { ...task } }`, who: views, proof: one, shows: ofTask},
	{query: `claimTasks { totalCount nodes { ...task } }`, who: views, proof: `"totalCount":2`, shows: ofTask},
	{query: `worklist { totalCount nodes { ...task } }`, who: assigned, proof: one, shows: ofTask},
	{query: `claimWorklist { totalCount nodes { ...task } }`, who: assigned, proof: one, shows: ofTask},
	{query: `events(process: "Claim") { totalCount nodes { ...event } }`, who: views, shows: ofHistory},
	{query: `events(kinds: [OBJECT_CHANGED]) { totalCount nodes { ...event } }`, who: allRows, shows: ofRows},
	{query: `events(kinds: [CUSTOM]) { totalCount nodes { ...event } }`, who: hears, shows: []string{"event-note"}},
	// Filters and sorting.
	{query: `instances(where: { _folio: { contains: "plain" } }, orderBy: { _folio: ASC }) { totalCount }`, who: views, proof: one},
	{query: `claimList(where: { _or: [{ amount: { gt: 1 } }, { _not: { title: { eq: "" } } }] }, orderBy: { amount: DESC }) { totalCount }`, who: views, proof: one},
	{query: `claimList(where: { _not: { salary: { lt: 5 } } }) { totalCount }`, who: views | cleared, proof: one},
	{query: `claimList(where: { payslip: { size: { gt: 0 } } }) { totalCount }`, who: views | cleared, proof: one},
	{query: `claimList(orderBy: { notes: ASC }) { totalCount edges { cursor } }`, who: views | cleared, proof: one},
	{query: `claimTasks(where: { _instance: { salary: { gt: 5 } } }) { totalCount }`, who: views | cleared, proof: `"totalCount":2`},
	{query: `claimTasks(orderBy: { salary: ASC }) { totalCount }`, who: views | cleared, proof: `"totalCount":2`},
	{query: `claimWorklist(where: { salary: { gt: 5 } }) { totalCount }`, who: cleared, proof: "totalCount"},
	// Reports.
	{query: `claimReport(groupBy: [title]) { key { title } sum { amount } }`, who: views, proof: "1424242421"},
	{query: `claimReport(groupBy: [salary]) { key { salary } }`, who: views | cleared, proof: "1919191912"},
	{query: `claimReport { max { salary } }`, who: views | cleared, proof: "1919191912"},
	{query: `activityReport(process: "Claim") { count waiting people { user { id } } }`, who: views, proof: `"pat"`},
	// Tables and associations.
	{query: `supplier(supplierId: 1) { ...supplier }`, who: northRows, shows: ofRows},
	{query: `supplier(supplierId: 2) { ...supplier }`, who: southRows, shows: ofRows},
	{query: `supplierList { nodes { ...supplier } }`, who: northRows, shows: ofRows},
	{query: `supplierList(where: { _not: { region: { eq: "north" } } }) { totalCount }`, who: southRows, proof: one},
	{query: `supplierList(where: { parent: { name: { startsWith: "south" } } }) { totalCount }`, who: allRows, proof: one},
	{query: `supplierList(where: { iban: { startsWith: "north" } }) { totalCount }`, who: northRows | cleared, proof: one},
	{query: `supplierList(orderBy: { parent: { iban: ASC } }) { totalCount }`, who: allRows | cleared, proof: `"totalCount":2`},
	{query: `supplierReport(groupBy: [name]) { key { name } }`, who: northRows, shows: []string{"north-name", "south-name"}},
	{query: `supplierReport(groupBy: [iban]) { key { iban } }`, who: allRows | cleared, shows: []string{"south-iban"}},
	{query: `claimList(where: { supplier: { name: { startsWith: "south" } } }) { totalCount }`, who: views | southRows, proof: one},
	{query: `claimList(where: { supplier: { iban: { isNull: false } } }) { totalCount }`, who: views | southRows | cleared, proof: one},
	{query: `claimReport(groupBy: [supplier_name]) { count key { supplier_name } }`, who: views, proof: `"count":1`, shows: []string{"south-name"}},
	// Files.
	{query: `/files/$receipt`, who: views, shows: []string{"plain-receipt"}},
	{query: `/files/$payslip`, who: views | cleared, shows: []string{"secret-payslip"}},
	{query: `/files/$upload`, who: originates, shows: []string{"loose-upload"}},
}

var exports = []route{
	{query: `claimList { nodes { ...data } }`, who: views, shows: ofData},
	{query: `claimList(orderBy: { salary: ASC }) { nodes { title } }`, who: views | cleared, shows: []string{"plain-title"}},
	{query: `claimWorklist { nodes { _folio salary _draft } }`, who: assigned, shows: []string{"plain-title", "task-draft"}},
	{query: `claimReport(groupBy: [notes]) { key { notes } }`, who: views | cleared, shows: []string{"secret-notes"}},
	{query: `supplierList { nodes { ...supplier } }`, who: northRows, shows: ofRows},
}

var subscriptions = []route{
	{query: `events(after: $after) { ...event }`, who: views, shows: ofData},
	{query: `claimEvents(after: $after, where: { amount: { gt: 0 } }) { ...event }`, who: views, shows: ofData},
	{query: `claimEvents(after: $after, where: { salary: { gt: 0 } }) { ...event }`, who: views | cleared, shows: ofData},
	{query: `worklistChanges(after: $after) { change task { ...task } }`, who: assigned, shows: []string{"task-draft"}},
	{query: `paidEvents(after: $after) { data context { note } }`, who: hears, shows: []string{"event-note"}},
	{query: `yearlyEvents(after: $after) { data }`, who: administers, proof: "2001-02-03"},
}

const (
	task     = ` { ...task }`
	instance = ` { ...data _errors { message } }`
)

var mutations = []route{
	{query: `tasksTake(platform: "WEB") { ...task }`, who: assigned, shows: ofData}, // before the others give more people tasks
	{query: `taskAct(id: $task, action: "approve")` + task, who: assigned, shows: ofData},
	{query: `tasksAct(ids: [$task], action: "approve") { task { ...task } error { code message } }`, who: assigned, shows: ofData},
	{query: `claimReviewApprove(id: $task)` + task, who: assigned, shows: ofData},
	{query: `claimReviewApprove(id: $task, revision: 99)` + task, who: assigned, proof: "its revision is"},
	{query: `claimReviewApprove(id: $task, input: { amount: 13 })` + task, who: assigned, proof: "BAD_USER_INPUT"},
	{query: `claimCheckDone(id: $task)` + task, who: assigned, proof: "not a Check"},
	{query: `claimPayPaid(id: $task)` + task, who: assigned, proof: "not a Pay"},
	{query: `claimAssignDone(id: $task)` + task, who: assigned, proof: "not a Assign"},
	{query: `taskOpen(id: $task)` + task, who: assigned, shows: ofData},
	{query: `taskSave(id: $task, comment: "a")` + task, who: assigned, shows: ofData},
	{query: `taskSleep(id: $task)` + task, who: assigned, shows: ofData},
	{query: `taskSendBack(id: $task)` + task, who: assigned, shows: ofData},
	{query: `taskRelease(id: $task)` + task, who: passesOn, shows: ofData, first: `taskSave(id: $task, comment: "task-draft") { id }`, firstBy: "abe"},
	{query: `taskWake(id: $task)` + task, who: passesOn, shows: ofData, first: `taskSleep(id: $task) { id }`, firstBy: "abe"},
	{query: `taskRedirect(id: $task, to: "spare")` + task, who: passesOn, proof: "spare"},
	{query: `taskDelegate(id: $task, to: "spare")` + task, who: passesOn, shows: ofData},
	{query: `taskAddApprover(id: $task, user: "spare")` + task, who: passesOn, shows: ofData},
	{query: `taskSetDue(id: $task, at: "2999-01-01T00:00:00Z")` + task, who: manages, shows: ofData, first: `taskSave(id: $task, comment: "task-draft") { id }`, firstBy: "abe"},
	{query: `instanceUpdate(id: $instance, data: { number: 1 })` + instance, who: manages, shows: ofData},
	{query: `claimUpdate(id: $instance, input: { amount: 14 })` + instance, who: manages, proof: "BAD_USER_INPUT"},
	{query: `instanceCancel(id: $instance)` + instance, who: manages, shows: ofData},
	{query: `instanceRecall(id: $instance)` + instance, who: originates, shows: ofData},
	{query: `instanceSuspend(id: $instance)` + instance, who: manages, shows: ofData},
	{query: `instanceResume(id: $instance)` + instance, who: manages, shows: ofData, first: `instanceSuspend(id: $instance) { id }`, firstBy: "root", unseenBy: assigned},
	{query: `instanceRetry(id: $instance)` + instance, who: manages, shows: ofData},
	{query: `instanceGoTo(id: $instance, activity: "LookUp")` + instance, who: manages, shows: ofData},
	{query: `instanceMigrate(id: $instance, dryRun: true)` + instance, who: manages, shows: ofData},
	{query: `instanceErase(id: $instance)` + instance, who: manages, shows: ofData},
	{query: `serverEventFinish(serialNumber: $wait)` + instance, who: finishes, proof: `{"data":{"serverEventFinish":`, shows: ofData},
	{query: `supplierCreate(input: { name: "new" }) { name }`, who: writesRows, proof: `"new"`},
	{query: `supplierUpdate(supplierId: $row, input: { region: "west" }) { ...supplier }`, who: writesRows, shows: []string{"south-name", "south-iban"}},
	{query: `supplierUpdate(supplierId: $row, input: { iban: "new" }) { name }`, who: writesRows | cleared, shows: []string{"south-name"}},
	{query: `supplierDelete(supplierId: $row) { ...supplier }`, who: writesRows, shows: []string{"south-name", "south-iban"}},
	{query: `eventRaise(name: "Paid") { kind }`, who: raises, proof: "CUSTOM"},
	{query: `paidRaise(input: {}) { kind }`, who: raises, proof: "CUSTOM"},
	{query: `yearlyRaise(input: { scheduledAt: "2002-01-01T00:00:00Z" }) { kind }`, who: administers, proof: `"kind"`},
	{query: `notificationSubscribe(event: "Paid") { event }`, proof: `"Paid"`},
	{query: `notificationSubscribe(process: "Claim", kinds: [ESCALATED], where: { salary: { gt: 1 } }) { process }`, who: cleared, proof: `"Claim"`},
	{query: `notificationUnsubscribe(id: $subscription) { event }`, who: originates, proof: `"Yearly"`},
	{query: `routeslipStartDraftSave(process: "Claim", data: {}) { savedAt }`, who: originates, proof: `"savedAt"`},
	{query: `instanceStart(process: "Claim", data: { title: "new", amount: 1 }) { _folio }`, who: originates, proof: `"new"`},
	{query: `claimStart(input: { title: "new", amount: 1, receipt: $upload }) { _folio }`, who: originates, proof: `"new"`},
	// To attach a file would be a way to read it.
	{query: `claimUpdate(id: $instance, input: { receipt: $payslip }) { receipt { name } }`, who: manages, proof: "receipt", shows: []string{"secret-payslip"}},
	{query: `outOfOfficeSet(user: "spare", to: "root", until: "2999-01-01T00:00:00Z") { id }`, who: administers, proof: `"spare"`},
	{query: `/files?name=new`, proof: `"url"`},
}

var adminQueries = []route{
	{query: `deployments { project }`, who: scopeDeploy, proof: `"test"`},
	{query: `audit(subject: "user olga") { change }`, who: scopeAudit, proof: "olga@"},
	{query: `users { email }`, who: scopeAdmin, proof: "olga@"},
	{query: `user(id: "olga") { email }`, who: scopeAdmin, proof: "olga@"},
	{query: `keys { label }`, who: scopeAdmin, proof: "revoked"},
	{query: `identities(user: "vic") { subject }`, who: scopeAdmin, proof: `"vic"`},
	{query: `oidcIssuer`, who: scopeAdmin, proof: "http://"},
	{query: `settings { value }`, who: scopeAdmin, shows: []string{"setting-motto"}},
	{query: `mail { subject }`, who: scopeAdmin, shows: []string{"plain-title"}},
	{query: `eventTypes { name }`, who: scopeAdmin, proof: "Paid"},
	{query: `policies { name }`, who: scopeAdmin, proof: "Book"},
	{query: `deadLetters { event { data } }`, who: scopeAdmin, shows: []string{"event-note"}},
	{query: `schedules { name }`, who: scopeAdmin, proof: "Yearly"},
}

var adminMutations = []route{
	{query: `deploy(project: "p", files: [{ name: "p.yaml", content: "settings: { a: 1 }" }]) { changes }`, who: scopeDeploy, proof: `"changes"`},
	{query: `staffLoad(people: [{ id: "kim" }]) { added }`, who: scopeAdmin, proof: `"added"`},
	{query: `userSet(id: "spare", input: { title: "Chief" }) { title }`, who: scopeAdmin, proof: "Chief"},
	{query: `settingSet(name: "motto", value: "new") { value }`, who: scopeAdmin, proof: `"new"`},
	{query: `keyCreate(user: "spare") { token }`, who: scopeAdmin, proof: "rsk_"},
	{query: `keyRevoke(id: $key) { user }`, who: scopeAdmin, proof: "spare"},
	{query: `identityLink(issuer: "i", subject: "t", user: "spare")`, who: scopeAdmin, proof: "true"},
	{query: `identityUnlink(issuer: "i", subject: "s")`, who: scopeAdmin, proof: "true"},
	{query: `schedulePause(name: "Yearly") { paused }`, who: scopeAdmin, proof: "true"},
	{query: `scheduleResume(name: "Yearly") { paused }`, who: scopeAdmin, proof: "false"},
	{query: `deadLetterRetry(id: $letter)`, who: scopeAdmin, proof: "true"},
	{query: `deadLetterDrop(id: $letter)`, who: scopeAdmin, proof: "true"},
}
