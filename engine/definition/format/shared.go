package format

// Directory is a document that lists people.
type Directory struct {
	Directory Users `key:"directory,required" help:"The people. Directory documents and staff lists merge."`
}

// Users is what a directory holds.
type Users struct {
	Users map[Text]User `key:"users" help:"Each user, by a name in any letter case."`
}

// User is a person, or a program that signs in.
type User struct {
	Name    Text       `key:"name" help:"Their full name."`
	Email   Text       `key:"email" help:"Where their mail goes."`
	Title   Text       `key:"title" help:"Their job title, for destinations such as title:Buyer."`
	Manager Text       `key:"manager" help:"The user who is their manager, for ${originator.manager}."`
	Groups  List[Text] `key:"groups" help:"Their groups, for destinations such as group:finance."`
	Admin   Flag       `key:"admin" help:"Whether they are an administrator, who has every right."`
}

// Settings is a document of values for rules.
type Settings struct {
	Settings map[Name]any `key:"settings,required" help:"First values, which rules read as settings.name. Administrators change them at run time."`
}

// Calendar is a document of working time.
type Calendar struct {
	Calendar Text                `key:"calendar,required" help:"The name of a calendar of working time, for deadlines."`
	Timezone Text                `key:"timezone" help:"An IANA name, such as Europe/Amsterdam. Default UTC."`
	Hours    map[Text]List[Text] `key:"hours" help:"Days with their working hours, as in { mon-fri: \"09:00-17:00\" }. Default: all the time."`
	Holidays List[Text]          `key:"holidays" help:"Days off, such as 2027-04-27."`
}

// SmartObject is a document that names a table.
type SmartObject struct {
	SmartObject  Name                 `key:"smartobject,required" help:"The name in the graph of a table or view that you already have."`
	Description  Text                 `key:"description" help:"Shown in the API. Default: the table's comment."`
	Table        Text                 `key:"table,required" help:"The table or view, as SQL names it."`
	Connection   Name                 `key:"connection" help:"Another database, whose URL each node has as --connection NAME=URL."`
	Key          List[Text]           `key:"key" help:"The columns that tell rows apart. Default: the primary key."`
	Methods      List[Text]           `key:"methods" words:"read list report create update delete" help:"What callers can do. Default: read and list."`
	Columns      map[Text]Column      `key:"columns" help:"Changes to columns, by name."`
	Associations map[Name]Association `key:"associations" help:"Joins that no foreign key gives, or other names for those that one does."`
	Access       RowAccess            `key:"access" help:"Who may use its rows. Default: administrators only."`
}

// Column changes how one is served.
type Column struct {
	Name        Name       `key:"name" help:"Its name as a property."`
	Label       Text       `key:"label" help:"Its name for people."`
	Description Text       `key:"description" help:"Shown in the API. Default: the column's comment."`
	VisibleTo   List[Text] `key:"visibleTo" help:"The principals who may read it."`
	Omit        Flag       `key:"omit" help:"Leaves it out."`
}

// Association joins two tables.
type Association struct {
	Object Name          `key:"object,required" help:"The other SmartObject."`
	On     map[Text]Text `key:"on,required" help:"Columns of this table, each with that of the other."`
}

// RowAccess holds the rights to a table.
type RowAccess struct {
	View   List[Either[Text, RowRule]] `key:"view" help:"Who may read rows: principals, or { to, where }."`
	Manage List[Either[Text, RowRule]] `key:"manage" help:"Who may read, create, update and delete rows."`
	Create List[Either[Text, RowRule]] `key:"create" help:"Who may create rows."`
	Update List[Either[Text, RowRule]] `key:"update" help:"Who may read and update rows."`
	Delete List[Either[Text, RowRule]] `key:"delete" help:"Who may read and delete rows."`
}

// RowRule gives a right to some rows.
type RowRule struct {
	To    List[Text]   `key:"to,required" help:"The principals who get the right."`
	Where map[Text]any `key:"where" help:"A filter, such as { owner: { eq: \"${actor.id}\" } }."`
}
