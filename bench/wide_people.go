package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// changesUser times an administrator's edit, and the write that first meets it.
func (t *trial) changesUser() {
	round := 0
	change := func() {
		round++
		t.equal(t.administer(`mutation { r: userSet(id: "u1", input: {groups: ["managers", "team%d"]}) { groups } }`, round).Get("groups.1"), fmt.Sprint("team", round))
	}
	t.often("userSet", change)
	t.often("userSet and a start", func() {
		change()
		t.equal(t.ask(clerk, `mutation { r: claim1Start(input: {number: 0}) { _state } }`).Get("_state"), "ACTIVE")
	})
}

func (t *trial) users() {
	var people strings.Builder
	for i := range t.size {
		fmt.Fprintf(&people, "    p%d: { name: Person %[1]d, email: p%[1]d@example.com, manager: p%d, groups: [clerks, team%[2]d] }\n", i, i/10)
	}
	t.write("main.yaml", numbered(1, claim))
	t.deploys(func(round int) {
		t.write("people.yaml", fmt.Sprintf("directory:\n  users:\n%s    boss: { title: Chief %d }\n", &people, round))
	})
	t.changesUser()
	t.approves("approval")
	t.often("outOfOfficeSet", func() {
		t.equal(t.ask(clerk, `mutation { r: outOfOfficeSet(to: "p1", until: "2100-01-01T00:00:00Z") { id } }`).Get("id"), "u0")
	})
	t.often("one group", func() { t.equal(t.administer(`{ r: users(group: "team7") { id name } }`).Get(`#(id%"p*")#|#`), 10) })
	t.often("search for a name", func() {
		t.equal(t.ask(clerk, `{ r: routeslipPrincipals(search: "person 77") { name } }`).Get("0.name"), "Person 77")
	})
	t.often("all users", func() { t.equal(t.administer(`{ r: users { id name groups } }`).Get("#"), t.size+4) })
	t.often("token", func() { t.contains(t.command("token", "p1", "--database-url", t.lab.url("wide")), "rsk_") })
}

func (t *trial) staff() {
	t.serve()
	people, round := "id,name,email,manager,groups,title\n"+numbered(t.size, "p#,Person #,p#@example.com,boss,clerks,\n"), 0
	load := func(want string) {
		t.write("staff.csv", fmt.Sprintf("%sboss,The Boss,,,,Chief %d\n", people, round))
		t.contains(t.command("staff", filepath.Join(t.folder, "staff.csv"), "--url", "http://"+t.address, "--token", t.admin), want)
	}
	t.once("first load", func() { load(fmt.Sprintf(". %d added, 0 changed", t.size+1)) })
	t.often("load with one change", func() {
		round++
		load(". 0 added, 1 changed")
	})
}

func (t *trial) voters() {
	t.open(`process: Motion
` + managed + `activities:
  Voting:
    destinations: [group:clerks]
    slots: all
    events: [{ client: Vote, actions: [support, oppose] }]
    outcomes: { lost: votes.oppose > 0, carried: pending == 0 }
---
directory:
  users:
` + numbered(t.size-1, "    p#: { groups: [clerks] }\n"))
	var ids []string
	start := func() { ids = append(ids, t.ask(clerk, `mutation { r: motionStart { id } }`).Get("id").Str) }
	t.each("start", 3, start)
	t.often("slip", func() {
		t.equal(t.ask(clerk, `{ r: motion(id: %q) { _slip { status user { name } } } }`, ids[0]).Get("_slip.#"), t.size)
	})
	for _, vote := range [][2]string{{"support", "ACTIVE"}, {"oppose", "COMPLETED"}} {
		tasks := t.ask(clerk, `{ r: worklist { nodes { id } } }`).Get("nodes.#.id").Array()
		t.each(vote[0], len(tasks), func() {
			t.equal(t.act(tasks[0].Str, vote[0]), vote[1])
			tasks = tasks[1:]
		})
		for i := 0; i < 3 && vote[1] == "ACTIVE"; i++ {
			start()
		}
	}
}
