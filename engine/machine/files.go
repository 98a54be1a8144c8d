package machine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/value"
)

// MaxAttachedBytes bounds the files of one mail together.
const MaxAttachedBytes = 25 << 20

// Files describes files by their ids.
type Files map[string]value.FileInfo

// Attachment says that a field of the instance has been given a file.
type Attachment struct {
	File string
	// ClientEvent is set for a field of its activity. Field is empty for a draft.
	ClientEvent, Field string
}

// fileSource returns at least those of the files that a writer may use.
type fileSource func(ids []string) Files

// uploads is the fileSource of a caller: what they may download.
func (s *step) uploads(ids []string) Files {
	if slices.ContainsFunc(ids, func(id string) bool { _, asked := s.offered[id]; return !asked }) {
		panic(&Need{Files: ids})
	}
	return s.offered
}

// held is the fileSource of a definition's own writes, which can only copy: the
// files in the data, in the slots, and with a parent or subprocess that sent the command.
func (s *step) held([]string) Files {
	files := Files{}
	add := func(t value.Type, v any) {
		for _, file := range t.Files(v) {
			files[value.FileOf(file).ID] = value.FileOf(file)
		}
	}
	maps.Copy(files, s.received)
	if t := s.in.Flow.Trigger; t != nil {
		_, ofEvent := s.context(&t.Heard)
		maps.Copy(files, ofEvent)
	}
	for _, f := range s.version.Fields {
		if f.HasFiles() && s.in.Data[f.Name] != (undecided{}) {
			s.require([]string{f.Name})
			add(f.Type, s.in.Data[f.Name])
		}
	}
	for _, b := range s.in.Flow.Branches {
		if b.Round == nil || len(b.Round.Done) == 0 {
			continue
		}
		if fields := s.activity(b).Fields; fields.Type().HasFiles() {
			for _, slot := range b.Round.Done {
				add(fields.Type(), decodeObject(fields, slot.Data))
			}
		}
	}
	return files
}

// describeFiles completes the files in values that have just been read, which have only their ids.
func describeFiles(source fileSource, writes ...change) error {
	var ids []string
	for _, w := range writes {
		for _, file := range w.field.Files(w.after) {
			ids = append(ids, value.FileOf(file).ID)
		}
	}
	if ids == nil {
		return nil
	}
	known := source(ids)
	for _, w := range writes {
		for _, file := range w.field.Files(w.after) {
			info := known[value.FileOf(file).ID]
			if info.ID == "" {
				return fault.Input(w.field.Name, "there is no such file")
			}
			info.Put(file)
		}
	}
	return nil
}

// attach records the files in changes to the process's fields or, with a client event, to its activity's.
func (s *step) attach(clientEvent string, changes []change) {
	for _, c := range changes {
		for _, file := range c.field.Files(c.after) {
			s.Attached = append(s.Attached, Attachment{value.FileOf(file).ID, clientEvent, c.field.Name})
		}
	}
}

// keepDrafted keeps the files of a draft from being removed as unused. It shows them to nobody.
func (s *step) keepDrafted(draft []change) {
	for _, c := range draft {
		for _, file := range c.field.Files(c.after) {
			s.Attached = append(s.Attached, Attachment{File: value.FileOf(file).ID})
		}
	}
}

// enclosures returns the files of a mail, each once. An empty field adds none.
func (s *step) enclosures(b *Branch, formulas []definition.Formula) (files []outbound.Attachment, _ error) {
	all := []any{}
	for _, formula := range formulas {
		raw, err := s.result(b, formula)
		if err != nil {
			return nil, err
		}
		if list, isList := raw.([]any); isList {
			all = append(all, list...)
		} else {
			all = append(all, raw)
		}
	}
	list, err := definition.AttachField.Accept(slices.DeleteFunc(all, func(raw any) bool { return raw == nil }))
	if err == nil {
		err = describeFiles(s.held, change{field: definition.AttachField, after: list})
	}
	if err != nil {
		return nil, err
	}
	total := int64(0)
	for _, file := range definition.AttachField.Files(list) {
		if info := value.FileOf(file); !slices.ContainsFunc(files, func(a outbound.Attachment) bool { return a.ID == info.ID }) {
			files, total = append(files, outbound.Attachment{FileInfo: info}), total+info.Size
		}
	}
	if total > MaxAttachedBytes {
		return nil, fmt.Errorf("the files of a mail may be at most %d MB together", MaxAttachedBytes>>20)
	}
	return files, nil
}
