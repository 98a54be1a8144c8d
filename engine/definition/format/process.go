package format

// Process is a document that routes work.
type Process struct {
	Process      Name                                `key:"process,required" help:"The name of a process: letters, digits and _. Its GraphQL names begin with it."`
	Label        Text                                `key:"label" help:"Its name for people."`
	Description  Text                                `key:"description" help:"What it is for. Shown in the API."`
	Folio        Text                                `key:"folio" help:"Text that names an instance, such as Order ${data.orderId}. It follows the data."`
	Data         map[Name]Either[Type, ProcessField] `key:"data" help:"The datafields, by name. \"amount: Decimal\" is short for \"amount: { type: Decimal }\"."`
	Start        List[Text]                          `key:"start" help:"The activity that begins, or a list that begin side by side. Default: the first."`
	Access       ProcessAccess                       `key:"access" help:"Who may start, view and manage its instances."`
	Indexes      List[[]Name]                        `key:"indexes" help:"Fields that are filtered and sorted on together, such as [[region, amount]]."`
	Activities   map[Text]Activity                   `key:"activities,required" help:"The steps, by name."`
	Checks       List[Check]                         `key:"checks" help:"Rules that must hold after a caller starts an instance or changes its data."`
	SmartObjects Objects                             `key:"smartobjects" help:"Which typed objects are generated. Default: all."`
	Escalations  List[Escalation]                    `key:"escalations" help:"What happens when the whole instance is late."`
	OnError      Handler                             `key:"onError" help:"What happens at an error that nothing nearer handles."`
	Retain       Text                                `key:"retain" help:"How long a finished instance is kept, such as 365d. Default: for ever."`
}

// ProcessAccess holds the rights to a process.
type ProcessAccess struct {
	Start  List[Text] `key:"start" help:"The principals who may start it: alice, group:finance, title:Buyer. Default: anyone who is signed in."`
	View   List[Text] `key:"view" help:"Who may view an instance, beside those who take part. It may follow the data: group:${data.department}."`
	Manage List[Text] `key:"manage" help:"Who may update, repair and cancel an instance, beside administrators. It may follow the data."`
}

// Check is a rule for the data as a whole.
type Check struct {
	Rule    Rule `key:"rule,required" help:"What must hold, such as data.until >= data.from."`
	Message Text `key:"message" help:"What the caller is told if it does not."`
	Field   Name `key:"field" help:"The datafield that the message belongs to."`
}

// Objects turns generated objects off.
type Objects struct {
	Process      Flag `key:"process" help:"Whether the process is a typed object. Default true."`
	ClientEvents Flag `key:"clientEvents" help:"Whether each client event is a typed object. Default true."`
	Reporting    Flag `key:"reporting" help:"Whether it has typed reports. Default true."`
}

// Activity is a step of a process.
type Activity struct {
	Label        Text                                 `key:"label" help:"Its name for people."`
	Description  Text                                 `key:"description" help:"What it is for. Shown to forms."`
	Precede      Rule                                 `key:"precede" help:"A rule. The activity does not start while it is false."`
	Destinations List[Either[Text, Destination]]      `key:"destinations" help:"Who gets its tasks: alice, group:finance, title:Buyer, \"${originator.manager}\", or { to, when, weight }."`
	Exclude      List[Text]                           `key:"exclude" help:"Who may not act, even through a group or a delegation, such as \"${originator.id}\"."`
	Slots        Count                                `key:"slots" words:"each all" help:"1 (default): one shared task. each: one for each destination. all: one for each person. A number: one for each person, of whom that many may act."`
	Order        Text                                 `key:"order" words:"parallel serial" help:"Whether several slots are offered together (default) or one after another."`
	Data         map[Name]Either[Type, ActivityField] `key:"data" help:"Datafields that its actions may write. Each slot has its own values."`
	Events       List[Event]                          `key:"events" help:"Client and server events, run from the top until one waits."`
	Outcomes     map[Text]Rule                        `key:"outcomes" help:"Names with their rules, such as \"carried: votes.support * 2 > votes.total\". The first that holds ends the client event."`
	Lines        List[Line]                           `key:"lines" help:"Where it goes next. The first line that matches is taken. With none, the branch ends."`
	Split        Text                                 `key:"split" words:"all first" help:"Whether every line that matches is taken, or only the first (default)."`
	Join         Text                                 `key:"join" words:"all remaining" help:"Waits until no branch can still come. With all, one that went elsewhere is an error; remaining goes on with those that came."`
	Escalations  List[Escalation]                     `key:"escalations" help:"What happens when it is late."`
	Allow        Either[List[Text], Allow]            `key:"allow" words:"sendBack addApprover recall" help:"What participants may do beyond the actions. Default: none of these."`
	OnError      Handler                              `key:"onError" help:"What happens at an error in it."`
}

// Destination is one that has a condition or a weight.
type Destination struct {
	To     Text `key:"to,required" help:"A principal, or a ${…} that gives one or a list."`
	When   Rule `key:"when" help:"A rule. While it is false, this destination is left out."`
	Weight Text `key:"weight" help:"What its vote counts in weights. Default 1."`
}

// Line leads on from an activity.
type Line struct {
	Outcome Text       `key:"outcome" help:"The outcome or action for which it is taken. Default: any."`
	When    Rule       `key:"when" help:"A rule that must hold too."`
	To      List[Text] `key:"to,required" help:"An activity, a list of them (side by side), end (this branch) or stop (the whole instance)."`
}

// Allow is the long form of an activity's allow.
type Allow struct {
	SendBack    Flag `key:"sendBack" help:"Whoever has a task may send it back to an earlier activity."`
	AddApprover Flag `key:"addApprover" help:"Whoever has a task may add a person to it."`
	Recall      Flag `key:"recall" help:"The originator may take the request back."`
}

// Escalation acts on a deadline.
type Escalation struct {
	Deadline
	Repeat   Either[Flag, Text] `key:"repeat" help:"true, a number of further times, or the time between them."`
	Do       List[ServerEvent]  `key:"do" help:"Server events to run, such as a reminder."`
	Redirect List[Text]         `key:"redirect" help:"Principals who get every open task, in place of those who have it."`
	Outcome  Text               `key:"outcome" help:"Ends the activity with this outcome."`
	Skip     Flag               `key:"skip" help:"Passes over the current person of a serial activity."`
	GoTo     Text               `key:"goTo" help:"Sends the branch to this activity."`
}

// Deadline is a time that may follow a calendar.
type Deadline struct {
	After    Text `key:"after" help:"A duration, such as 45m, 8h, 2d or P1M."`
	At       Text `key:"at" help:"A date or a moment, such as ${data.firstDay}."`
	Calendar Text `key:"calendar" help:"The calendar whose working time counts."`
}

// Handler takes an error.
type Handler struct {
	Do   List[ServerEvent]  `key:"do" help:"Server events to run. They can use error."`
	Then Either[Text, GoTo] `key:"then" words:"fail continue" help:"fail (default) leaves the instance in ERROR, continue goes on, and { goTo } goes to an activity."`
}

// GoTo is where a handler leads.
type GoTo struct {
	GoTo Text `key:"goTo,required" help:"The activity to go to."`
}
