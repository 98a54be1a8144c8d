package format

// Typed is what every datafield has.
type Typed struct {
	Type   Type                               `key:"type,required" help:"What it holds. An Enum needs values, and an Object fields."`
	Values List[Text]                         `key:"values" help:"The values of an Enum: letters, digits and _."`
	Fields map[Name]Either[Type, NestedField] `key:"fields" help:"The fields of an Object."`
	List   Flag                               `key:"list" help:"Whether it holds a list of that type."`
}

// Checked is a datafield that a caller writes.
type Checked struct {
	Typed
	Required    Flag `key:"required" help:"Whether it must have a value."`
	Default     any  `key:"default" help:"Its value when none is given. It may use ${…}."`
	Description Text `key:"description" help:"What it is for. Shown in forms and in the API."`
	Label       Text `key:"label" help:"Its name for people."`
	Min         Text `key:"min" help:"The least number or date; for text and lists, the least length."`
	Max         Text `key:"max" help:"The greatest number or date; for text and lists, the greatest length."`
	Pattern     Text `key:"pattern" help:"A regular expression (RE2) that the whole text must match."`
}

// NestedField is a field of an Object.
type NestedField struct {
	Checked
	References Either[Name, Reference] `key:"references" help:"The SmartObject whose key it holds."`
}

// ActivityField is a datafield of an activity.
type ActivityField struct {
	NestedField
	Audit        Flag       `key:"audit" help:"Whether history keeps its value before and after each change. Default true."`
	VisibleTo    List[Text] `key:"visibleTo" help:"The principals who may read, filter, sort or total it. Default: whoever views the instance."`
	RequiredWhen Rule       `key:"requiredWhen" help:"A rule. While it holds, the field must have a value."`
	HiddenWhen   Rule       `key:"hiddenWhen" help:"A rule. While it holds, forms leave the field out. It hides nothing in the API."`
}

// ProcessField is a datafield of a process.
type ProcessField struct {
	ActivityField
	Indexed  Flag `key:"indexed" help:"Keeps filters and sorting on it fast at millions of rows."`
	OnDemand Flag `key:"onDemand" help:"Stores it apart, to be read only when asked for."`
	Input    Flag `key:"input" help:"Whether the originator may give it. Default true, but false for an optional field that a set, into or edit names."`
	Computed Rule `key:"computed" help:"A rule, whose value it takes after every write. Nothing else can write it."`
}

// EventField is a field of a custom event.
type EventField struct {
	Checked
	RequiredWhen Rule `key:"requiredWhen" help:"A rule. If it holds, the field must have a value."`
}

// Reference joins a datafield to a table.
type Reference struct {
	Object Name `key:"object,required" help:"The SmartObject."`
	As     Name `key:"as" help:"The name of the association. Default: that of the object."`
}
