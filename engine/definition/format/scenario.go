package format

// Scenario is a document that tests processes.
type Scenario struct {
	Scenario    Text       `key:"scenario,required" help:"The name of a test, which routeslip test runs with no database and a pretend clock."`
	Description Text       `key:"description" help:"What it shows."`
	Steps       List[Step] `key:"steps,required" help:"What people do, and what is expected along the way. Each step has one verb."`
}

// Step has one of these keys, its verb.
type Step struct {
	Start       DoStart       `key:"start" help:"Starts an instance."`
	Act         DoAct         `key:"act" help:"Takes an action on a task."`
	Expect      Expect        `key:"expect" help:"Compares what is there with the keys that you give."`
	Advance     Text          `key:"advance" help:"Moves the clock by a duration, and fires the timers on the way."`
	Clock       Text          `key:"clock" help:"Moves the clock to a time, and fires the timers on the way."`
	Settings    map[Name]any  `key:"settings" help:"Changes settings."`
	Directory   Users         `key:"directory" help:"Adds or replaces users."`
	Update      DoUpdate      `key:"update" help:"Changes the data of the instance."`
	Cancel      DoCancel      `key:"cancel" help:"Cancels the instance."`
	Recall      DoCancel      `key:"recall" help:"Takes the request back, as its originator."`
	Suspend     OnInstance    `key:"suspend" help:"Suspends the instance."`
	Resume      OnInstance    `key:"resume" help:"Lets a suspended instance go on."`
	Retry       OnInstance    `key:"retry" help:"Tries again what has failed."`
	GoTo        DoGoTo        `key:"goTo" help:"Sends the instance to an activity."`
	Save        DoSave        `key:"save" help:"Saves input on a task, with no action."`
	Open        DoOpen        `key:"open" help:"Takes a task."`
	Release     OnTask        `key:"release" help:"Gives a task back."`
	Redirect    DoRedirect    `key:"redirect" help:"Hands a task to someone else."`
	Delegate    DoRedirect    `key:"delegate" help:"Shares a task with someone else."`
	Sleep       DoSleep       `key:"sleep" help:"Takes a task off the worklist for a time."`
	Wake        OnTask        `key:"wake" help:"Brings a sleeping task back."`
	SetDue      DoSetDue      `key:"setDue" help:"Changes when a task is due."`
	SendBack    DoSendBack    `key:"sendBack" help:"Sends the work back to an earlier activity."`
	AddApprover DoAddApprover `key:"addApprover" help:"Adds a person to a task's activity."`
	Finish      DoFinish      `key:"finish" help:"Finishes an async event."`
	Respond     DoRespond     `key:"respond" help:"Answers the oldest http event that waits."`
	Answer      DoAnswer      `key:"answer" help:"Answers the oldest call that has into."`
	Raise       DoRaise       `key:"raise" help:"Raises a custom event."`
	OutOfOffice DoOutOfOffice `key:"outOfOffice" help:"Sets a user's absence or, with only as, ends it."`
}

// Refusable is a step that may be expected to fail.
type Refusable struct {
	Refused Text `key:"refused" help:"The step must be refused, with this error code or with this text in its message."`
}

// AsUser is a step that somebody takes.
type AsUser struct {
	As Text `key:"as,required" help:"The user who does it."`
	Refusable
}

// OnInstance is a step on an instance.
type OnInstance struct {
	AsUser
	Process Name `key:"process" help:"Picks the newest instance of this process. Default: the one that was started last."`
}

// OnTask is a step on a task.
type OnTask struct {
	OnInstance
	Task Name `key:"task" help:"Picks a task of this client event. Default: the oldest on the user's worklist."`
	For  Text `key:"for" help:"Picks the task of this assignee."`
}

// Commented is a step with a comment.
type Commented struct {
	Comment Text `key:"comment" help:"A comment for the history."`
}

// WithData is a step that may write data.
type WithData struct {
	Data map[Name]any `key:"data" help:"Values for fields. ${…} is not filled in."`
}

// DoStart starts an instance.
type DoStart struct {
	AsUser
	Process Name `key:"process,required" help:"The process to start."`
	WithData
}

// DoUpdate changes an instance.
type DoUpdate struct {
	OnInstance
	Data map[Name]any `key:"data,required" help:"Values for datafields."`
}

// DoCancel ends an instance.
type DoCancel struct {
	OnInstance
	Commented
}

// DoGoTo moves an instance.
type DoGoTo struct {
	DoCancel
	Activity Text `key:"activity,required" help:"The activity to go to."`
}

// DoSave writes to a task.
type DoSave struct {
	OnTask
	WithData
	Commented
}

// DoAct completes a task.
type DoAct struct {
	DoSave
	Action Name `key:"action,required" help:"The action to take."`
}

// DoOpen takes a task.
type DoOpen struct {
	OnTask
	Lease Text `key:"lease" help:"How long it is held, such as 5m."`
}

// DoRedirect passes a task on.
type DoRedirect struct {
	OnTask
	Commented
	To Text `key:"to,required" help:"The principal who gets it."`
}

// DoSleep puts a task aside.
type DoSleep struct {
	OnTask
	Until Text `key:"until" help:"When it comes back."`
}

// DoSetDue changes a task's deadline.
type DoSetDue struct {
	OnTask
	At Text `key:"at" help:"When it is due. Default: never."`
}

// DoSendBack returns work.
type DoSendBack struct {
	OnTask
	Commented
	Activity Text `key:"activity" help:"The earlier activity to go back to."`
}

// DoAddApprover adds a person.
type DoAddApprover struct {
	OnTask
	User Text `key:"user,required" help:"The user to add."`
}

// DoFinish calls back.
type DoFinish struct {
	OnInstance
	WithData
	Event Text `key:"event" help:"The async event, if several wait."`
}

// DoRespond stands in for another system.
type DoRespond struct {
	Process Name  `key:"process" help:"Picks a request of this process."`
	Status  Count `key:"status" help:"The HTTP status. Default 200."`
	Body    any   `key:"body" help:"The body of the response."`
	Error   Text  `key:"error" help:"Fails the request with this message."`
}

// DoAnswer stands in for a table.
type DoAnswer struct {
	Result any  `key:"result" help:"The row, or the rows of a list."`
	Error  Text `key:"error" help:"Fails the call with this message."`
}

// DoRaise raises an event.
type DoRaise struct {
	Event Name `key:"event,required" help:"The custom event."`
	As    Text `key:"as" help:"The user who raises it, unless it comes from outside."`
	WithData
	Refusable
}

// DoOutOfOffice sets an absence.
type DoOutOfOffice struct {
	AsUser
	To    Text `key:"to" help:"The stand-in."`
	From  Text `key:"from" help:"When it begins. Default: now."`
	Until Text `key:"until" help:"When it ends."`
}

// Expect is what a scenario checks.
type Expect struct {
	Process     Name         `key:"process" help:"Picks the newest instance of this process. Default: the one that was started last."`
	State       Text         `key:"state" help:"The state of the instance, such as ACTIVE, COMPLETED or ERROR."`
	Folio       Text         `key:"folio" help:"Its folio."`
	Data        map[Name]any `key:"data" help:"Values of its datafields. null expects an empty one."`
	Activities  any          `key:"activities" help:"The activities at which its branches are."`
	Path        any          `key:"path" help:"Every activity that has started, in order."`
	Tasks       any          `key:"tasks" help:"Its open tasks: task, activity, assignees, status, owner, due, priority, instructions, urls."`
	Worklists   map[Text]any `key:"worklists" help:"For each user that you name, their tasks in all instances."`
	Slip        any          `key:"slip" help:"The routing slip: who, status, activity, task, action, comment."`
	Waits       any          `key:"waits" help:"What it waits for: name, activity, until."`
	Errors      any          `key:"errors" help:"Its errors: message (a part is enough), activity, event."`
	Mail        any          `key:"mail" help:"What was sent since mail was last expected: subject, to, body, attach."`
	Requests    any          `key:"requests" help:"The http events that wait: url, method, headers, body."`
	Calls       any          `key:"calls" help:"Those made since calls was last expected: call, with."`
	Events      any          `key:"events" help:"The custom events since events was last expected: event, data."`
	DeadLetters any          `key:"deadLetters" help:"The runs of policies that have failed for good: policy, error."`
}
