package value

import "errors"

// FileFields are the Fields of every File type.
var FileFields = []*Field{
	{Name: "id", Type: Type{Kind: String}},
	{Name: "name", Type: Type{Kind: String}},
	{Name: "contentType", Type: Type{Kind: String}},
	{Name: "size", Type: Type{Kind: Int}},
}

// FileInfo describes an upload.
type FileInfo struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	ContentType string `json:"contentType"`
	Size        int64  `json:"size"`
}

// Put makes the value of a File describe this one.
func (f FileInfo) Put(file map[string]any) {
	file["id"], file["name"], file["contentType"], file["size"] = f.ID, f.Name, f.ContentType, f.Size
}

// FileOf reads the value of a File.
func FileOf(file map[string]any) (f FileInfo) {
	f.ID, _ = file["id"].(string)
	f.Name, _ = file["name"].(string)
	f.ContentType, _ = file["contentType"].(string)
	f.Size, _ = file["size"].(int64)
	return f
}

// readFile keeps only the id, since input may say anything about a file.
// Whoever stores the value must look the file up, and Put the rest.
func readFile(raw any) (any, error) {
	if file, ok := raw.(map[string]any); ok {
		raw = file["id"]
	}
	id, err := text(raw)
	if err != nil {
		return nil, errors.New("must be the id of an upload")
	}
	return map[string]any{"id": id}, nil
}

// HasFiles reports whether a value of the type can hold a File.
func (t Type) HasFiles() bool {
	for _, f := range t.Fields {
		if t.Kind == File || f.HasFiles() {
			return true
		}
	}
	return false
}

// Files returns the values of all Files in v. They are not copies.
func (t Type) Files(v any) (files []map[string]any) {
	if !t.HasFiles() {
		return nil
	}
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			files = append(files, t.Files(item)...)
		}
	case map[string]any:
		if t.Kind == File {
			return append(files, v)
		}
		for _, f := range t.Fields {
			files = append(files, f.Files(v[f.Name])...)
		}
	}
	return files
}
