package schema

import (
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/exec"
)

// FilePath and a file's id make the address of its content.
const FilePath = "/files/"

func (b *builder) fileType() {
	stored := func(name string) exec.Write {
		return write(func(dst []byte, file members) []byte { return append(dst, file[name]...) })
	}
	b.filterTypes(definition.FieldsType(value.FileFields), "File", "")
	b.define("type", "File", "", "An upload. A datafield takes it by its id.", []field{
		{name: "id", typ: "ID!", resolver: stored("id")},
		{name: "name", typ: "String!", resolver: stored("name")},
		{name: "contentType", typ: "String!", doc: "As its uploader gave it.", resolver: stored("contentType")},
		{name: "size", typ: "Int!", doc: "In bytes.", resolver: stored("size")},
		{
			name: "url", typ: "String!", doc: "The path of its content on this server, which needs the caller's key.",
			resolver: text(func(file members) string { return FilePath + unquote(file["id"]) }),
		},
	})
}
