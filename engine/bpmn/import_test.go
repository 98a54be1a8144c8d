package bpmn_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// timer returns the boundary event t.
func timer(host, attrs, kind, time string) string {
	return `<boundaryEvent id="t" attachedToRef="` + host + `" ` + attrs + `><timerEventDefinition><` + kind + `>` + time + `</` + kind + `></timerEventDefinition></boundaryEvent>`
}

func TestAnImportReadsAsIfWrittenByHand(t *testing.T) {
	result := imported(t, file(`<process id="Process_1x" name="Pay a&#10;bill">
		<laneSet><lane id="l" name="Finance"><flowNodeRef>check</flowNodeRef></lane></laneSet>
		<startEvent id="s"/><endEvent id="e"/><task id="check" name="Check the bill"/><exclusiveGateway id="g" name="Correct?"/>
		<manualTask id="mend" name="Réviser"/><serviceTask id="pay" name="Pay" camunda:class="org.example.Pay" camunda:asyncBefore="true"/>
		s > check
		check > g
		g > mend as No, send it back
		g > pay as Yes
		mend > check
		pay > e
	</process>`))
	require.Equal(t, `process: PayABill
label: Pay a bill
activities:
  CheckTheBill:
    label: Check the bill
    destinations: [group:Finance]
    events:
      - client: CheckTheBill
        instructions: Correct?
        actions: [yes, { name: noSendItBack, label: "No, send it back" }]
    lines:
      - { outcome: yes, to: Pay }
      - { outcome: noSendItBack, to: Reviser }
  # Stands for the class org.example.Pay
  Pay:
    events:
      - async: Pay
  Reviser:
    label: Réviser
    destinations: ["${originator.id}"]
    events:
      - { client: Reviser, actions: [done] }
    lines: [{ to: CheckTheBill }]
`, result.YAML)
	require.Equal(t, `m.bpmn:3:1: process Process_1x "Pay a bill" needs these in the directory: group:Finance
m.bpmn:6:1: serviceTask pay "Pay" becomes an async step, in place of the class org.example.Pay
m.bpmn:6:1: not carried over: asyncBefore (serviceTask pay "Pay")`, result.Notes.Error())
}

// trial is a model, and the scripts that its import must play.
type trial struct {
	model   string
	scripts []string
}

func TestImportedModelsRun(t *testing.T) {
	for name, c := range runnable() {
		t.Run(name, func(t *testing.T) { play(t, imported(t, c.model).YAML, c.scripts...) })
	}
}

func runnable() map[string]trial {
	return map[string]trial{
		"a choice after a merge is a task of its own": {model(`
			<task id="a"/><task id="b"/><task id="c"/><exclusiveGateway id="g" name="Again?"/>
			s > a
			a > g
			b > g
			g > b as again
			g > c`), []string{`
			act: { as: ann, task: A, action: done }
			act: { as: ann, task: Again, action: again }
			act: { as: ann, task: B, action: done }
			act: { as: ann, task: Again, action: option }
			expect: { tasks: [C] }`}},
		"one condition on every flow decides nothing": {model(`
			<task id="a"/><task id="b" name="B"/><exclusiveGateway id="g"/>
			s > a
			a > g
			g > b if _undefined
			g > e if _undefined`), []string{"act: { as: ann, action: b }\nexpect: { tasks: [B] }"}},
		"a timer also covers the step that finds the assignee": {model(`
			<userTask id="a" name="Sign" camunda:assignee="${rota.next(1)}"/><task id="late"/>` + timer("a", "", "timeDuration", "PT2H") + `
			s > a
			t > late`), []string{`
			advance: 1h
			finish: { as: root, data: { signBy: ben } }
			expect: { worklists: { ben: [Sign] } }
			advance: 1h
			expect: { tasks: [Late] }`}},
		"a person reports an error without filling in the form": {model(`
			<userTask id="a"><extensionElements><flowable:formProperty id="code" required="true"/></extensionElements></userTask><task id="mend"/>
			<boundaryEvent id="b" name="Out of stock" attachedToRef="a"><errorEventDefinition/></boundaryEvent>
			s > a
			b > mend`), []string{"act: { as: ann, action: done, refused: code }\nact: { as: ann, action: outOfStock }\nexpect: { tasks: [Mend] }"}},
		"an event may set a variable": {model(`
			<intermediateThrowEvent id="m"><extensionElements><zeebe:ioMapping><zeebe:output source="=n * 2" target="twice"/></zeebe:ioMapping></extensionElements></intermediateThrowEvent>
			s > m`), []string{"{ n: 1.5 }\nexpect: { data: { twice: 3 } }"}},
		"the default flow comes last, wherever it stands": {model(`
			<task id="big"/><task id="small"/><exclusiveGateway id="g" default="g_small"/>
			s > g
			g > small
			g > big if ${amount gt 100 and not empty who}`),
			[]string{"{ amount: 100.5, who: x }\nexpect: { tasks: [Big] }", "{ amount: 101 }\nexpect: { tasks: [Small] }"}},
		"an inclusive gateway takes each flow that holds, and its join waits for those": {model(`
			<task id="a"/><task id="b"/><task id="c"/><task id="z"/><inclusiveGateway id="g" default="g_c"/><inclusiveGateway id="j"/>
			s > g
			g > a if =n > 1
			g > b if =n > 2
			g > c
			a > j
			b > j
			c > j
			j > z`), []string{`{ n: 3 }
			act: { as: ann, task: B, action: done }
			expect: { tasks: [A] }
			act: { as: ann, action: done }
			expect: { tasks: [Z] }`, `{ n: 1 }
			act: { as: ann, task: C, action: done }
			expect: { tasks: [Z] }`}},
		"a person picks the flows of an inclusive gateway with no conditions": {strings.Replace(model(`
			<task id="a" name="Fly"/><task id="b" name="Stay"/><task id="c" name="Drive"/><inclusiveGateway id="g" name="Needs"/>
			s > g
			g > a
			g > b
			g > c`), `isExecutable="true"`, "", 1), []string{`
			act: { as: ann, action: done, data: { needs: [fly, drive] } }
			expect: { tasks: [Fly, Drive] }`}},
		"two flows to one task start it twice": {model(`
			<parallelGateway id="g"/><exclusiveGateway id="m"/><task id="a"/>
			s > g
			g > m
			g > a
			m > a`), []string{"expect: { tasks: [A, A] }"}},
		"a terminate event withdraws the other tasks": {model(`
			<task id="a"/><task id="b"/><endEvent id="x"><terminateEventDefinition/></endEvent>
			s > a
			s > b
			a > x`), []string{"act: { as: ann, task: A, action: done }\nexpect: { state: COMPLETED, tasks: [] }"}},
		"a subprocess ends with its last branch": {model(`
			<subProcess id="sub"><task id="a"/><task id="b"/><endEvent id="x"/>
			a > x
			b > x
			</subProcess><task id="z"/>
			s > sub
			sub > z`), []string{`
			act: { as: ann, task: A, action: done }
			expect: { tasks: [B] }
			act: { as: ann, action: done }
			expect: { tasks: [Z] }`}},
		"a timer on a subprocess counts from its start, and an error leaves it": {model(`
			<subProcess id="sub"><task id="a"/><task id="b"/><exclusiveGateway id="g"/><endEvent id="x"><errorEventDefinition errorRef="bad"/></endEvent>
			a > g
			g > b as on
			g > x as off
			</subProcess><task id="late"/><task id="mend"/>` + timer("sub", "", "timeDuration", "P2D") + `
			<boundaryEvent id="catch" attachedToRef="sub"><errorEventDefinition/></boundaryEvent>
			s > sub
			t > late
			catch > mend`), []string{`
			advance: 1d
			act: { as: ann, action: on }
			advance: 23h
			expect: { tasks: [B] }
			advance: 1h
			expect: { tasks: [Late] }`, "act: { as: ann, action: off }\nexpect: { tasks: [Mend] }"}},
		"a timer that does not interrupt repeats beside the task": {model(`
			<task id="a"/>` + timer("a", `cancelActivity="false"`, "timeCycle", "R2/PT1H") + `
			<serviceTask id="mail" flowable:type="mail"><extensionElements><flowable:field name="to" stringValue="x@example.com"/>
			<flowable:field name="subject"><flowable:expression>Late: ${what}</flowable:expression></flowable:field></extensionElements></serviceTask>
			s > a
			t > mail
			mail > e`), []string{"{ what: it }\nadvance: 1d\nexpect: { tasks: [A], mail: [{ subject: 'Late: it' }, { subject: 'Late: it' }] }"}},
		"such a timer can lead to people": {model(`
			<task id="a"/><userTask id="chase" camunda:assignee="${boss}"/>` + timer("a", `cancelActivity="false"`, "timeDuration", "PT1H") + `
			s > a
			t > chase
			a > e
			chase > e`), []string{`{ boss: ben }
			advance: 2h
			act: { as: ann, task: A, action: done }
			expect: { state: ACTIVE }
			act: { as: ben, task: Chase, action: done }
			expect: { state: COMPLETED }`}},
		"a timer of the whole process interrupts it": {model(`
			<task id="a"/><subProcess id="sub" triggeredByEvent="true"><task id="late"/>
			<startEvent id="t"><timerEventDefinition><timeDuration>=duration("P1D")</timeDuration></timerEventDefinition></startEvent>
			t > late
			</subProcess>
			s > a`), []string{"advance: 1d\nexpect: { tasks: [Late] }"}},
		"a system reports an error by its code": {model(`
			<serviceTask id="a"/><task id="mend"/><boundaryEvent id="b" attachedToRef="a"><errorEventDefinition errorRef="err"/></boundaryEvent>
			s > a
			b > mend
			mend > a`, `<error id="err" errorCode="E1"/>`), []string{`
			finish: { as: root, data: { stepError: E1 } }
			act: { as: ann, task: Mend, action: done }
			finish: { as: root }
			expect: { state: COMPLETED }`}},
		"a message wakes the instance with its key, or a timer comes first": {model(`
			<eventBasedGateway id="g"/><task id="late"/><task id="ship"/><exclusiveGateway id="x"/>
			<intermediateCatchEvent id="m"><messageEventDefinition messageRef="paid"/></intermediateCatchEvent>
			<intermediateCatchEvent id="t" name="3 days"><timerEventDefinition/></intermediateCatchEvent>
			s > g
			g > m
			g > t
			m > x
			x > ship if =paid > 5
			t > late`, `<message id="paid" name="payment-in"><extensionElements><zeebe:subscription correlationKey="=order"/></extensionElements></message>`),
			[]string{`{ order: A }
			raise: { event: PaymentIn, data: { order: B, paid: 9 } }
			expect: { tasks: [] }
			raise: { event: PaymentIn, data: { order: A, paid: 9 } }
			expect: { tasks: [Ship] }`, "{ order: A }\nadvance: 3d\nexpect: { tasks: [Late] }"}},
		"links and conditional events": {model(`
			<intermediateThrowEvent id="go"><linkEventDefinition name="L"/></intermediateThrowEvent><task id="a"/>
			<intermediateCatchEvent id="come"><linkEventDefinition name="L"/></intermediateCatchEvent>
			<intermediateCatchEvent id="when"><conditionalEventDefinition><condition>${ready}</condition></conditionalEventDefinition></intermediateCatchEvent>
			s > go
			come > when
			when > a`), []string{"{ ready: false }\nexpect: { tasks: [] }\nupdate: { as: root, data: { ready: true } }\nexpect: { tasks: [A] }"}},
		"a completion condition divides exactly": {model(`
			<userTask id="a" camunda:assignee="${who}"><multiInstanceLoopCharacteristics camunda:collection="voters" camunda:elementVariable="who">
			<completionCondition>${nrOfCompletedInstances / nrOfInstances > 0.5}</completionCondition></multiInstanceLoopCharacteristics></userTask>
			s > a`), []string{`{ voters: [ann, ben, cy] }
			act: { as: cy, action: done }
			expect: { state: ACTIVE }
			act: { as: ann, action: done }
			expect: { state: COMPLETED }`}},
		"instances in turn may all go to one person": {model(`
			<userTask id="a" camunda:assignee="ben"><documentation>Read ${page}</documentation>
			<multiInstanceLoopCharacteristics isSequential="true" camunda:collection="${pages}" camunda:elementVariable="page"/></userTask>
			s > a`), []string{`{ pages: [x, y] }
			act: { as: ben, action: done }
			expect: { tasks: [{ instructions: Read y }] }
			act: { as: ben, action: done }
			expect: { state: COMPLETED }`, "{ pages: [] }\nexpect: { state: COMPLETED }"}},
		"a loop with no condition asks": {model(`
			<task id="a"><standardLoopCharacteristics/></task>
			s > a`), []string{"act: { as: ann, action: repeat }\nact: { as: ann, action: done }\nexpect: { state: COMPLETED, path: [A, A] }"}},
		"a form gives types and checks, and what it leaves empty is not above anything": {model(`
			<userTask id="a"><extensionElements><zeebe:formDefinition formKey="camunda-forms:bpmn:f"/>
			<zeebe:assignmentDefinition candidateGroups="=[&quot;finance&quot;]"/></extensionElements></userTask>
			<extensionElements><zeebe:userTaskForm id="f">{"components": [{"type": "group", "components": [{"key": "n", "type": "number", "validate": {"max": 9}}]},
			{"key": "kind", "type": "select", "values": [{"value": "a b"}, {"value": "c"}], "validate": {"required": true}}]}</zeebe:userTaskForm></extensionElements>
			<exclusiveGateway id="g" default="g_e"/><task id="b"/>
			s > a
			a > g
			g > b if =n > 1
			g > e`), []string{`
			act: { as: cy, action: done, refused: kind }
			act: { as: cy, action: done, data: { kind: d }, refused: kind }
			act: { as: cy, action: done, data: { kind: c, n: 10 }, refused: at most 9 }
			act: { as: cy, action: done, data: { kind: a b } }
			expect: { state: COMPLETED }`}},
		"a call activity starts a process of the same file": {model(`
			<callActivity id="c" calledElement="Q"><extensionElements><camunda:in source="boss" target="who"/><camunda:out source="fine" target="ok"/></extensionElements></callActivity>
			<exclusiveGateway id="g"/><task id="pay"/>
			s > c
			c > g
			g > pay if ${ok}
			g > e if ${!ok}`, `<process id="Q"><userTask id="ask" camunda:assignee="${who}"/></process>`),
			[]string{"{ boss: ben }\nact: { as: ben, action: done, data: { fine: true } }\nexpect: { tasks: [Pay] }"}},
		"names may be the same, reserved, or in another script": {model(`
			<task id="_1" name="Task"/><task id="_2" name="Task"/><task id="_3" name="end"/><task id="_4" name="Проверка"/><exclusiveGateway id="g"/>
			s > _1
			_1 > _2
			_2 > _3
			_3 > g
			g > _4 as 是
			g > e as 否`), []string{`
			act: { as: ann, action: done }
			act: { as: ann, action: done }
			act: { as: ann, action: option }
			expect: { path: [Task, Task2, End2, Проверка] }`}},
		"a lane may only be drawn around its tasks, and flows only be listed by their nodes": {model(`
			<laneSet><lane id="l" name="Finance"/></laneSet><task id="a"><outgoing>tns:f</outgoing></task><task id="b"><incoming>f</incoming></task><sequenceFlow id="f"/>
			s > a`, `<di:BPMNDiagram><di:BPMNShape bpmnElement="l"><dc:Bounds x="0" y="0" width="900" height="100"/></di:BPMNShape>
			<di:BPMNShape bpmnElement="a"><dc:Bounds x="50" y="10" width="90" height="60"/></di:BPMNShape>
			<di:BPMNShape bpmnElement="b"><dc:Bounds x="50" y="110" width="90" height="60"/></di:BPMNShape></di:BPMNDiagram>`),
			[]string{"act: { as: cy, action: done }\nexpect: { worklists: { ann: [B] } }"}},
		"Kogito's tasks name their people and results in data associations": {model(`
			<property id="ok" name="ok" itemSubjectRef="bool" drools:dtype="Boolean"/><exclusiveGateway id="g" default="g_e"/><task id="b"/>
			<userTask id="a"><ioSpecification><dataInput id="i" name="GroupId"/><dataOutput id="o" name="approved"/></ioSpecification>
			<dataInputAssociation><targetRef>i</targetRef><assignment><from>finance</from></assignment></dataInputAssociation>
			<dataOutputAssociation><sourceRef>o</sourceRef><targetRef>ok</targetRef></dataOutputAssociation></userTask>
			s > a
			a > g
			g > b if return KieFunctions.isTrue(ok);
			g > e`), []string{"act: { as: cy, action: done, refused: ok }\nact: { as: cy, action: done, data: { ok: true } }\nexpect: { tasks: [B] }"}},
	}
}

func TestConditions(t *testing.T) {
	for _, c := range [][3]string{ // a condition, data for which it holds, and data for which it does not
		{`${a == 'x' || a eq "it's"}`, `{ a: it's }`, `{ a: y }`},
		{`#{!(n <= 2) && n mod 2 == 1}`, `{ n: 3 }`, `{ n: 4 }`},
		{`${1 / 2 < n ? ok : false}`, `{ n: 0.6, ok: true }`, `{ n: 0.4, ok: true }`},
		{`${order.total - 1 > 2 * 3}`, `{ order: { total: 7.5 } }`, `{ order: { total: 7 } }`},
		{`${order.isUrgent()}`, `{ order: { urgent: true } }`, `{ order: { urgent: false } }`},
		{`${execution.getVariable("a").equals('x')}`, `{ a: x }`, `{}`},
		{`${empty a}`, `{}`, `{ a: x }`},
		{`=Service Level = "Gold" and not(id > 5)`, `{ serviceLevel: Gold, id2: 5 }`, `{ serviceLevel: Gold, id2: 6 }`},
		{`=n between 1 and 5 or n in [8..9]`, `{ n: 8.5 }`, `{ n: 6 }`},
		{`=a in ("x", "y")`, `{ a: y }`, `{ a: z }`},
		{`=list contains(tags, "x") and count(tags) > 1`, `{ tags: [y, x] }`, `{ tags: [x] }`},
		{`=some r in risks satisfies r.level = "red"`, `{ risks: [{ level: green }, { level: red }] }`, `{ risks: [] }`},
		{`=if starts with(a, "N") then true else false`, `{ a: NO }`, `{ a: SE }`},
		{`not(bpmn:getDataObject('größe') = 'S')`, `{ grosse: L }`, `{ grosse: S }`},
		{`return n >= 10 && kind.equals("a");`, `{ n: 10, kind: a }`, `{ n: 9, kind: a }`},
	} {
		t.Run(c[0], func(t *testing.T) {
			source := model("<exclusiveGateway id=\"g\" default=\"g_e\"/><task id=\"yes\"/>\ns > g\ng > e\ng > yes if " + c[0])
			play(t, imported(t, source).YAML, c[1]+"\nexpect: { tasks: [Yes] }", c[2]+"\nexpect: { state: COMPLETED }")
		})
	}
}

func TestWhatWouldChangeTheMeaningIsRefusedByElement(t *testing.T) {
	const two = `<task id="a"/><task id="b"/><task id="c"/><exclusiveGateway id="x"/><parallelGateway id="f"/><parallelGateway id="j" name="Both"/>` + "\n"
	for body, want := range map[string]string{
		two + "s > x\nx > a\nx > b\na > j\nb > j":                                                               `parallelGateway j "Both" can never fire`,
		two + "s > x\nx > f\nx > a\nf > a\nf > b\na > j\nb > j":                                                 `parallelGateway j "Both" can wait for ever for a branch that was never started`,
		two + "s > f\nf > a\nf > b\nf > c\na > x\nb > x\nx > j\nc > j":                                          `parallelGateway j "Both" can get two tokens on one flow`,
		two + "s > x\nx > a if ${bean.decide(1)}\nx > b":                                                        `sequenceFlow x_a has the condition "${bean.decide(1)}", which cannot be translated: it calls decide`,
		two + "s > x\nx > a if ${n > 1}\nx > b\nx > c":                                                          `exclusiveGateway x has conditions on some flows, and 2 flows with none`,
		two + "s > x\nx > a if ${n > 1}\nx > b if ${n}":                                                         `exclusiveGateway x gives no valid definition`,
		two + "s > a\nt > b\na > b\n" + timer("a", `cancelActivity="0"`, "timeDuration", "PT1H"):                `boundaryEvent t does not interrupt, so what follows it must keep apart`,
		two + "s > a\n" + timer("a", `name="Soon"`, "timeDuration", ""):                                         `boundaryEvent t "Soon" does not say when it fires`,
		two + "s > a\n" + timer("a", "", "timeCycle", "0 0 * * * ?"):                                            `boundaryEvent t has the cycle`,
		two + "s > a\n<boundaryEvent id='m' attachedToRef='a'><messageEventDefinition/></boundaryEvent>":        `boundaryEvent m has the trigger message`,
		"s > sub\n<subProcess id='sub'>" + two + "</subProcess>" + timer("sub", "", "timeDuration", "P1D"):      `boundaryEvent t ends the parallel branches`,
		"s > g\n<complexGateway id='g' name='2 of 3'/>":                                                         `complexGateway g "2 of 3" has no equivalent`,
		"s > a\n<task id='a' startQuantity='2'/>":                                                               `task a takes or gives several tokens`,
		"s > a\n<task id='a'><multiInstanceLoopCharacteristics camunda:collection='pages'/></task>":             `task a runs several times at once`,
		"s > a\n<task id='a'/><task id='a'/>":                                                                   `task a has the same id`,
		"s > sub\ns > m\nm > sub\n<task id='m'/><subProcess id='sub'><task id='a'/><task id='b'/></subProcess>": `subProcess sub can get two tokens`,
		"s > nowhere": `sequenceFlow s_nowhere does not lead`,
	} {
		_, err := tryImport(model(body))
		require.ErrorContains(t, err, want)
	}
}

func TestNothingIsDroppedInSilence(t *testing.T) {
	result := imported(t, model(`
		<laneSet><lane id="l" name="Sales"><flowNodeRef>a</flowNodeRef></lane></laneSet>
		<userTask id="a" camunda:assignee="ben" camunda:candidateGroups="x" camunda:dueDate="${clock.next()}" xmlns:v="urn:vendor" v:cost="4">
		<extensionElements><camunda:taskListener class="L"/></extensionElements></userTask><task id="alone" name="Alone"/>
		<textAnnotation id="n"><text>Be quick</text></textAnnotation><association sourceRef="a" targetRef="n"/>
		<intermediateThrowEvent id="half" name="Half way"/>
		s > a
		a > half
		half > e`, `<collaboration><messageFlow id="mf" name="Offer"/></collaboration>`))
	for _, want := range []string{
		`candidateGroups (userTask a)`, `taskListener (userTask a)`, `userTask a has the due date`, `"urn:vendor"`,
		`task alone "Alone" is left out`, `lane l "Sales"`, `messageFlow mf "Offer"`,
	} {
		require.Contains(t, result.Notes.Error(), want)
	}
	require.Contains(t, result.YAML, "# Be quick\n")
	require.Contains(t, result.YAML, `"Half way"`)
}
