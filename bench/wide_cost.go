package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// cost is what one use of a feature takes.
type cost struct {
	Feature      string
	Milliseconds float64
	// OwnCPU is that of the node and of commands. Both are in milliseconds.
	OwnCPU, DatabaseCPU float64
	// Megabytes is the peak memory of the node, or of a command if that was more.
	Megabytes float64
}

// once measures what cannot be done again.
func (t *trial) once(feature string, do func()) { t.each(feature, 1, do) }

// each takes the median of so many runs.
func (t *trial) each(feature string, runs int, do func()) { t.measure(feature, runs, runs, do) }

// often takes the median of 3 to 25 runs.
func (t *trial) often(feature string, do func()) { t.measure(feature, 3, 25, do) }

// measure goes on past the least runs for a tenth of the flag length.
func (t *trial) measure(feature string, least, most int, do func()) {
	if t.err != nil {
		return
	}
	if t.commandPeak = 0; t.pid != 0 {
		t.must(os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", t.pid), []byte("5"), 0)) // starts the peak anew
	}
	var times []float64
	own, database := t.ownCPU(), t.databaseCPU()
	for first := time.Now(); t.err == nil && len(times) < most && (len(times) < least || time.Since(first) < *length/10); {
		began := time.Now()
		do()
		times = append(times, 1000*time.Since(began).Seconds())
	}
	each := func(d time.Duration) float64 { return 1000 * d.Seconds() / float64(len(times)) }
	peak, _ := t.megabytes("VmHWM") // there may be no node
	if t.err != nil {
		t.err = fmt.Errorf("%s: %w", feature, t.err)
		return
	}
	t.costs = append(t.costs, cost{feature, median(times), each(t.ownCPU() - own), each(t.databaseCPU() - database), max(peak, t.commandPeak)})
}

// cpuOf is zero for a process that has gone.
func cpuOf(pid int) (total time.Duration) {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/schedstat", pid, thread.Name()))
		nanoseconds, _, _ := strings.Cut(string(text), " ")
		spent, _ := strconv.ParseInt(nanoseconds, 10, 64)
		total += time.Duration(spent)
	}
	return total
}

func (t *trial) ownCPU() time.Duration { return t.endedCPU + cpuOf(t.pid) }

// statOf returns the fields of a process's stat file from its state on, as numbers.
func statOf(pid int) (fields [15]int) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	words := bytes.Fields(text[bytes.LastIndexByte(text, ')')+1:])
	for i := range min(len(words), len(fields)) {
		fields[i], _ = strconv.Atoi(string(words[i]))
	}
	return fields
}

const statParent, statChildrenUser, statChildrenSystem = 1, 13, 14

// databaseCPU counts the sessions that have ended too, in the kernel's hundredths of a second.
func (t *trial) databaseCPU() time.Duration {
	stat := statOf(t.postmaster)
	total := time.Duration(stat[statChildrenUser]+stat[statChildrenSystem]) * 10 * time.Millisecond
	all, _ := os.ReadDir("/proc")
	for _, entry := range all {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && statOf(pid)[statParent] == t.postmaster {
			total += cpuOf(pid)
		}
	}
	return total
}

// command runs the binary, and returns what it printed. It watches the peak
// memory, since the one that the kernel reports at the end includes the parent's.
func (t *trial) command(args ...string) string {
	var out, failure strings.Builder
	cmd := exec.Command("out/bin/routeslip", args...)
	if cmd.Stdout, cmd.Stderr = &out, &failure; t.err != nil || !t.must(cmd.Start()) {
		return ""
	}
	ended, running := make(chan error), node{pid: cmd.Process.Pid}
	go func() { ended <- cmd.Wait() }()
	for {
		peak, _ := running.megabytes("VmHWM") // it may just have ended
		t.commandPeak = max(t.commandPeak, peak)
		select {
		case err := <-ended:
			t.endedCPU += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			t.expect(err == nil, "%s: %.500s", args[0], cmp.Or(failure.String(), fmt.Sprint(err)))
			return out.String()
		case <-time.After(4 * time.Millisecond):
		}
	}
}
