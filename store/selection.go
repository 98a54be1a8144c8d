package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/store/sqlb"
)

// selection is the select list of a statement that gives records, and reads
// its rows. The columns that identify a record come first, then the cells.
type selection struct {
	from     *source
	list     []sqlb.SQL
	identity int
	sheet    *sheet
	records  []Record
	// unresolved holds the records whose version the view does not know yet.
	unresolved map[int]identity
}

type identity struct {
	process, clientEvent string
	version              int
}

// newSelection selects the wanted properties, for about the expected number of rows.
func newSelection(from *source, wants []query.Property, expected int) *selection {
	s := &selection{from: from, sheet: &sheet{columns: columns{names: make([]query.Property, 0, len(wants))}}, records: make([]Record, 0, expected)}
	s.list = append(make([]sqlb.SQL, 0, len(wants)+5), from.value(query.InstanceID).sql, from.value(query.Version).sql)
	if from.hasTasks() {
		s.list = append(s.list, from.value(query.TaskID).sql, from.value(query.ClientEvent).sql)
	}
	if from.layout == nil {
		s.list = append(s.list, from.value(query.Process).sql)
	}
	s.identity = len(s.list)
	for _, p := range wants {
		if s.sheet.find(p) < 0 {
			s.add(p, from.cell(p))
		}
	}
	return s
}

func (s *selection) add(p query.Property, cell sqlb.SQL) {
	s.sheet.name(p)
	s.list = append(s.list, cell)
}

func (s *selection) sql() sqlb.SQL { return sqlb.Join(s.list, ", ") }

func (s *selection) scan(v *View, fields []pgconn.FieldDescription, row [][]byte) {
	sheet := s.sheet
	if sheet.ends == nil {
		cells := cap(s.records) * len(sheet.names)
		sheet.ends, sheet.text = make([]int, 1, cells+1), make([]byte, 0, 12*cells)
	}
	s.records = append(s.records, Record{Ref: ident.Ref{Instance: ident.ID(integer(row[0]))}, sheet: sheet, first: len(sheet.ends) - 1})
	r := &s.records[len(s.records)-1]
	for i := s.identity; i < len(s.list); i++ {
		sheet.add(fields[i].DataTypeOID, row[i])
	}
	var clientEvent []byte
	if s.from.hasTasks() {
		r.Task, clientEvent = ident.ID(integer(row[2])), row[3]
	}
	if s.from.layout != nil {
		r.Process = s.from.layout.Lineage
	} else {
		r.Process = v.Catalog[string(row[s.identity-1])]
	}
	if version := int(integer(row[1])); !r.resolve(version, clientEvent) {
		id := identity{process: string(row[s.identity-1]), clientEvent: string(clientEvent), version: version}
		if r.Process != nil {
			id.process = r.Process.Name
		}
		if s.unresolved == nil {
			s.unresolved = map[int]identity{}
		}
		s.unresolved[len(s.records)-1] = id
	}
}

func (r *Record) resolve(version int, clientEvent []byte) bool {
	if r.Process == nil {
		return false
	}
	if r.Version = r.Process.Version(version); r.Version != nil && r.Task != 0 {
		r.ClientEvent = r.Process.ClientEventOn(r.Version, string(clientEvent))
	}
	return r.Version != nil
}

// finish returns the records. Some may be of a version that another node
// deployed a moment ago.
func (s *selection) finish(ctx context.Context, v *View) ([]*Record, error) {
	if len(s.unresolved) > 0 {
		if err := v.refresh(ctx); err != nil {
			return nil, err
		}
	}
	for i, id := range s.unresolved {
		r := &s.records[i]
		if r.Process = v.Catalog[id.process]; !r.resolve(id.version, []byte(id.clientEvent)) {
			return nil, fmt.Errorf("instance %s is on version %d of %s, which is not stored", r.Instance, id.version, id.process)
		}
	}
	records := make([]*Record, len(s.records))
	for i := range records {
		records[i] = &s.records[i]
	}
	return records, nil
}
