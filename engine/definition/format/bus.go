package format

// CustomEvent is a document that declares one.
type CustomEvent struct {
	Event       Name                              `key:"event,required" help:"The name of a custom event."`
	Description Text                              `key:"description" help:"What it means. Shown in the API."`
	Data        map[Name]Either[Type, EventField] `key:"data" help:"Its fields, by name."`
	Checks      List[Check]                       `key:"checks" help:"Rules that its data must meet."`
	Access      EventAccess                       `key:"access" help:"Who may raise and view it. Default: administrators only."`
	Webhook     Webhook                           `key:"webhook" help:"Lets a signed POST to /hooks/NAME raise it."`
	Mail        Mailbox                           `key:"mail" help:"Lets mail to an address raise it."`
}

// EventAccess holds the rights to an event.
type EventAccess struct {
	Raise List[Text] `key:"raise" help:"The principals who may raise it."`
	View  List[Text] `key:"view" help:"The principals who may view it."`
}

// Webhook raises an event over HTTP.
type Webhook struct {
	Secret Name `key:"secret,required" help:"The name of the secret that signs it: erp for each node's ROUTESLIP_SECRET_ERP."`
}

// Mailbox raises an event by mail.
type Mailbox struct {
	To        Text `key:"to,required" help:"The address."`
	Automatic Flag `key:"automatic" help:"Also takes mail that says it is from a program."`
}

// Policy is a document that reacts to events.
type Policy struct {
	Policy      Name                         `key:"policy,required" help:"The name of a policy, which reacts to events."`
	Description Text                         `key:"description" help:"What it is for. Shown to administrators."`
	Event       Name                         `key:"event,required" help:"A custom event, a schedule, or a built-in kind such as INSTANCE_COMPLETED."`
	Process     Name                         `key:"process" help:"Only the events of this process, whose data the policy can then read."`
	Object      Name                         `key:"object" help:"With OBJECT_CHANGED: only those of this SmartObject."`
	When        Rule                         `key:"when" help:"A rule, such as event.data.amount > 1000. Default: always."`
	Data        map[Name]Either[Type, Typed] `key:"data" help:"Fields that the steps of one run may write and read."`
	Do          List[PolicyStep]             `key:"do,required" help:"What it does, in order."`
	Retry       Count                        `key:"retry" help:"How many more tries follow a failure. Default 5."`
}

// Schedule is a document that raises an event at set times.
type Schedule struct {
	Schedule    Name        `key:"schedule,required" help:"The name of a schedule, and of the event that it raises."`
	Description Text        `key:"description" help:"What it is for. Shown in the API."`
	At          Text        `key:"at" help:"Once, such as 2027-01-31T09:30."`
	Cron        Text        `key:"cron" help:"Five fields, such as 0 9 * * 1-5, or @daily."`
	RRule       Text        `key:"rrule" help:"A recurrence rule of RFC 5545, such as FREQ=MONTHLY;BYDAY=-1FR."`
	Timezone    Text        `key:"timezone" help:"An IANA name, such as Europe/Amsterdam. Default UTC."`
	From        Text        `key:"from" help:"The first moment at which it may run."`
	Until       Text        `key:"until" help:"The last moment at which it may run."`
	Count       Count       `key:"count" help:"After how many runs it ends."`
	Access      EventAccess `key:"access" help:"Who may raise and view its event. Default: administrators only."`
}
