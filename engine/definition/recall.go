package definition

import (
	"crypto/sha256"
	"maps"

	"github.com/routeslip/routeslip/engine/directory"
)

// Memory is what one reading made of the files that hold only users, or only
// processes and scenarios. A later one takes that for a file with the same bytes,
// and a process only if all that it may use is the same too. It never changes once shared.
type Memory struct {
	shared *Shared
	files  map[fileKey]*findings
}

type fileKey struct {
	name string
	Origin
	digest [sha256.Size]byte
}

func keyOf(f File) fileKey { return fileKey{f.Name, f.Origin, sha256.Sum256(f.Content)} }

// findings are those of one file.
type findings struct {
	processes []*Process
	calls     []call
	users     directory.Listing
	aliased   extent
}

// Reread is ReadWith for a deployment that follows the one with a Memory, which
// may be nil. It leaves out the scenarios of the files that it does not read again.
func Reread(files []File, known *Shared, describe Describer, earlier *Memory) (*Project, error) {
	project, err := read(files, known, describe, earlier)
	if err != nil && earlier != nil { // only the files can tell where a contradiction stands
		return read(files, known, describe, nil)
	}
	return project, err
}

// recall returns the findings of each file, or nil for one that must be read.
func (m *Memory) recall(files []File) ([]fileKey, []*findings) {
	keys, found, seen := make([]fileKey, len(files)), make([]*findings, len(files)), map[Origin]bool{}
	for i, f := range files {
		if keys[i] = keyOf(f); m != nil {
			found[i] = m.files[keys[i]]
		}
		if seen[f.Origin] { // the two would share a listing
			return nil, make([]*findings, len(files))
		}
		seen[f.Origin] = true
	}
	return keys, found
}

// sameContext reports whether a process can use just what it could then.
func (m *Memory) sameContext(now *Shared) bool {
	return m != nil && now.Changes(m.shared) == nil && m.shared.Changes(now) == nil
}

// newMemory is for a reading that has read all but processes and policies.
func newMemory(now *Shared) *Memory {
	shared := now.clone()
	shared.Bus = Bus{Sources: maps.Clone(now.Sources)}
	return &Memory{shared, map[fileKey]*findings{}}
}
