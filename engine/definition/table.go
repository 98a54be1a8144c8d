package definition

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/routeslip/routeslip/engine/value"
)

// LockFile is the name of the file, beside a project's own, that holds its Lock.
const LockFile = "routeslip.lock"

// Table is what a database has said of a table or a view.
type Table struct {
	Schema      string        `json:"schema"`
	Name        string        `json:"name"`
	Comment     string        `json:"comment,omitempty"`
	Columns     []TableColumn `json:"columns"`
	Key         []string      `json:"key,omitempty"`
	ForeignKeys []ForeignKey  `json:"foreignKeys,omitempty"`
	// Writes lists those of create, update and delete that it can take.
	Writes []string `json:"writes,omitempty"`
}

// TableColumn is a column, with the datafield type that holds its values.
type TableColumn struct {
	Name    string     `json:"name"`
	Comment string     `json:"comment,omitempty"`
	Kind    value.Kind `json:"kind"`
	List    bool       `json:"list,omitempty"`
	Values  []string   `json:"values,omitempty"`
	// Type is the SQL type of its values, or "" if they are handled as text.
	Type   string `json:"type,omitempty"`
	Domain string `json:"domain,omitempty"`
	// Collation is in SQL, or "" for the database's own.
	Collation string `json:"collation,omitempty"`
	// Min and Max bound a number, or Max the length of a text.
	Min        string `json:"min,omitempty"`
	Max        string `json:"max,omitempty"`
	NotNull    bool   `json:"notNull,omitempty"`
	HasDefault bool   `json:"hasDefault,omitempty"`
	Generated  bool   `json:"generated,omitempty"`
	// Indexed reports that an index begins with it.
	Indexed bool `json:"indexed,omitempty"`
}

// ForeignKey says that Columns hold values of the columns To of another table.
type ForeignKey struct {
	Columns []string `json:"columns"`
	Schema  string   `json:"schema"`
	Table   string   `json:"table"`
	To      []string `json:"to"`
}

// Describer finds a table, as a document names it, in the database of a connection.
type Describer func(connection, table string) (*Table, error)

// Lock holds tables, so that files can be checked with no database.
type Lock map[string]*Table

// LockKey is the key of a table in a Lock.
func LockKey(connection, table string) string {
	if connection == "" {
		return table
	}
	return connection + ": " + table
}

// Add reads the content of a LockFile.
func (l Lock) Add(content []byte) error {
	if err := json.Unmarshal(content, &l); err != nil {
		return fmt.Errorf("it cannot be read, so delete it and deploy again: %w", err)
	}
	return nil
}

// Describe is a Describer.
func (l Lock) Describe(connection, table string) (*Table, error) {
	if t := l[LockKey(connection, table)]; t != nil {
		return t, nil
	}
	return nil, errors.New("it is not in " + LockFile + ": give --database-url, or deploy the project to write that file")
}
