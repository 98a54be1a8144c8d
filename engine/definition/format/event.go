package format

// Event stands in an activity.
type Event struct {
	ClientEvent ClientEvent `key:"-"`
	ServerEvent ServerEvent `key:"-"`
}

// ServerEvent is a step that no person does.
type ServerEvent struct {
	SetEvent        SetEvent        `key:"-"`
	ScriptEvent     ScriptEvent     `key:"-"`
	EmailEvent      EmailEvent      `key:"-"`
	HTTPEvent       HTTPEvent       `key:"-"`
	CallEvent       CallEvent       `key:"-"`
	SubprocessEvent SubprocessEvent `key:"-"`
	WaitEvent       WaitEvent       `key:"-"`
	AsyncEvent      AsyncEvent      `key:"-"`
	RaiseEvent      RaiseEvent      `key:"-"`
}

// PolicyStep is what a policy does.
type PolicyStep struct {
	StartStep  StartStep  `key:"-"`
	SetStep    SetStep    `key:"-"`
	ScriptStep ScriptStep `key:"-"`
	EmailStep  EmailStep  `key:"-"`
	HTTPStep   HTTPStep   `key:"-"`
	CallStep   CallStep   `key:"-"`
	RaiseStep  RaiseStep  `key:"-"`
}

// ClientEvent is work for a person.
type ClientEvent struct {
	Client       Name                             `key:"client,required" help:"Work for a person or a batch program. Its name is unique within the process."`
	Label        Text                             `key:"label" help:"Its name for people."`
	Description  Text                             `key:"description" help:"What it is for. Shown in the API."`
	Actions      List[Either[Name, Action]]       `key:"actions,required" help:"What the person can decide: names, or { name, label, require }."`
	Edit         List[Name]                       `key:"edit" help:"The datafields of the process that an action may write."`
	Instructions Text                             `key:"instructions" help:"Text for the task. It follows the data."`
	Priority     Text                             `key:"priority" help:"A whole number, or a ${…} that gives one. Default 0."`
	Platforms    Either[List[Text], map[Text]any] `key:"platforms" help:"Labels such as WEB (default), or labels with a form URL."`
	Due          Either[Text, Deadline]           `key:"due" help:"When its tasks are due, such as 2d. To act on that, use an escalation."`
	Notify       Flag                             `key:"notify" help:"Mails each person who gets a task, with a link for each action."`
	OnError      Handler                          `key:"onError" help:"What happens at an error in it."`
}

// Action is one that has a label or needs input.
type Action struct {
	Name    Name       `key:"name,required" help:"Its name, which is also its outcome."`
	Label   Text       `key:"label" help:"Its name for people."`
	Require List[Name] `key:"require" help:"Datafields that this action must give."`
}

// InProcess holds the keys beside any server event of a process.
type InProcess struct {
	Each    Flag    `key:"each" help:"Runs it once for each person of the activity, with slot."`
	OnError Handler `key:"onError" help:"What happens at an error in it."`
}

// SetStep writes datafields.
type SetStep struct {
	Set map[Name]any `key:"set,required" help:"Writes datafields, as in { status: approved }."`
}

// SetEvent is SetStep in a process.
type SetEvent struct {
	SetStep
	InProcess
}

// ScriptStep runs JavaScript.
type ScriptStep struct {
	Script Text       `key:"script,required" help:"Runs JavaScript, with the names that rules have. It may require the project's modules."`
	Edit   List[Name] `key:"edit" help:"The datafields that the script may assign to."`
}

// ScriptEvent is ScriptStep in a process.
type ScriptEvent struct {
	ScriptStep
	InProcess
}

// EmailStep sends a mail.
type EmailStep struct {
	Email Email `key:"email,required" help:"Sends a mail, and does not wait."`
}

// EmailEvent is EmailStep in a process.
type EmailEvent struct {
	EmailStep
	InProcess
}

// Email is a mail to send.
type Email struct {
	To      List[Text] `key:"to,required" help:"Addresses or principals."`
	Subject Text       `key:"subject,required" help:"Its subject."`
	Body    Text       `key:"body" help:"Plain text."`
	Summary Flag       `key:"summary" help:"Appends the routing slip."`
	Attach  List[Text] `key:"attach" help:"Datafields that hold files."`
}

// HTTPStep calls another system.
type HTTPStep struct {
	HTTP Request `key:"http,required" help:"Calls another system, and waits for the response."`
}

// HTTPEvent is HTTPStep in a process.
type HTTPEvent struct {
	HTTPStep
	InProcess
	Retry Count `key:"retry" help:"How many more attempts follow a failure. Default 5."`
}

// Request is an HTTP request.
type Request struct {
	Method  Text          `key:"method" words:"GET POST PUT PATCH DELETE" help:"Default: POST with a body, and otherwise GET."`
	URL     Text          `key:"url,required" help:"The address. Values in it are percent-encoded."`
	Headers map[Text]Text `key:"headers" help:"Names and their text, which may use secrets."`
	Body    any           `key:"body" help:"Text is sent as it is, and anything else as JSON."`
	Result
	Retry Count `key:"retry" help:"How many more attempts follow a failure. Default 5."`
	Sign  Text  `key:"sign" help:"A secret, such as ${secrets.hook}, that signs it as a Standard Webhook."`
}

// Result says where an answer goes.
type Result struct {
	Into Either[Name, map[Name]any] `key:"into" help:"The datafield that gets the result, or datafields with a path in it, as in { booking: entry.code }."`
}

// CallStep uses a table.
type CallStep struct {
	Call Call `key:"call,required" help:"Reads or writes a row of a SmartObject."`
}

// CallEvent is CallStep in a process.
type CallEvent struct {
	CallStep
	InProcess
}

// Call is that of a SmartObject's method.
type Call struct {
	Object Name         `key:"object,required" help:"The SmartObject."`
	Method Text         `key:"method,required" words:"read list create update delete" help:"What to do with its rows."`
	With   map[Name]any `key:"with" help:"The key and the values of the row."`
	Result
}

// SubprocessEvent starts another process.
type SubprocessEvent struct {
	Subprocess Subprocess `key:"subprocess,required" help:"Starts another process, and by default waits for its end."`
	InProcess
}

// Started is a process to start.
type Started struct {
	Process Name         `key:"process,required" help:"The process. Its newest version starts."`
	With    map[Name]any `key:"with" help:"Values for its datafields."`
}

// Subprocess is one that a process starts.
type Subprocess struct {
	Started
	Result
	Wait Flag `key:"wait" help:"Whether to wait for its end. Default true."`
}

// StartStep starts a process from a policy.
type StartStep struct {
	Start Start `key:"start,required" help:"Starts a process, and does not wait."`
}

// Start is a process that a policy starts.
type Start struct {
	Started
	As Text `key:"as" help:"Its originator. Default: whoever raised the event."`
}

// WaitEvent holds a branch.
type WaitEvent struct {
	Wait Either[Text, Either[Timer, Listen]] `key:"wait,required" help:"Waits for a duration such as 2h, for { until } a time, or for an { event }."`
	InProcess
	Calendar Text `key:"calendar" help:"The calendar whose working time counts."`
}

// Timer is a wait for a time.
type Timer struct {
	For      Text `key:"for" help:"A duration, such as 45m, 8h or 2d."`
	Until    Text `key:"until" help:"A date or a moment, such as ${data.firstDay}."`
	Calendar Text `key:"calendar" help:"The calendar whose working time counts."`
}

// Listen is a wait for an event.
type Listen struct {
	Event Name                       `key:"event,required" help:"A custom event, or a schedule."`
	Match Either[Rule, map[Name]any] `key:"match" help:"Fields of the event with the values that they must have, or one rule. Default: any such event."`
	Result
}

// AsyncEvent waits for another system.
type AsyncEvent struct {
	Async Text `key:"async,required" help:"Waits, under this name, until another system calls serverEventFinish."`
	InProcess
	Do   List[ServerEvent] `key:"do" help:"Server events that tell the other system. They can use serialNumber."`
	By   List[Text]        `key:"by" help:"The principals who may finish it, beside those with manage."`
	Edit List[Name]        `key:"edit" help:"The datafields that they may write."`
}

// RaiseStep records a custom event.
type RaiseStep struct {
	Raise Raise `key:"raise,required" help:"Puts a custom event on the log."`
}

// RaiseEvent is RaiseStep in a process.
type RaiseEvent struct {
	RaiseStep
	InProcess
}

// Raise is a custom event with its data.
type Raise struct {
	Event Name         `key:"event,required" help:"The custom event."`
	With  map[Name]any `key:"with" help:"Values for its fields."`
}
