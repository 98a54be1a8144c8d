package value

// Carry returns a value of the type from as one of t, or nil if the kinds differ.
// An Object loses the fields that t lacks, and gains the defaults of new ones.
func (t Type) Carry(v any, from Type) any {
	switch {
	case v == nil || t.Kind != from.Kind || t.List != from.List:
		return nil
	case t.Kind != Object:
		return v
	case t.List:
		list := make([]any, len(v.([]any)))
		for i, item := range v.([]any) {
			list[i] = t.Item().Carry(item, from.Item())
		}
		return list
	}
	object := map[string]any{}
	for _, f := range t.Fields {
		var item any
		was := from.Field(f.Name)
		if was != nil {
			item = f.Carry(v.(map[string]any)[f.Name], was.Type)
		}
		if item == nil && (was == nil || f.Required) {
			item = f.Default
		}
		if item != nil {
			object[f.Name] = item
		}
	}
	return object
}
