package staff_test

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/directory/staff"
)

var people = [][]string{
	{"id", "name", "email", "title", "manager", "groups", "admin"},
	{"010", `Müller, Zoë "Zo"`, "zoe@example.com", "Buyer", "José", "staff, Büro", "no"},
	{"José", "José Núñez", "", "Lead; North", "", "staff", "yes"},
}

const wanted = `[
	{"id": "010", "name": "Müller, Zoë \"Zo\"", "email": "zoe@example.com", "title": "Buyer", "manager": "José", "groups": ["büro", "staff"], "admin": false, "row": 0},
	{"id": "josé", "name": "José Núñez", "email": "", "title": "Lead; North", "manager": "", "groups": ["staff"], "admin": true, "row": 0}]`

func read(text string, options staff.Options) (*staff.List, error) {
	return staff.Read(strings.NewReader(text), options)
}

func said(t *testing.T, text string, options staff.Options) string {
	t.Helper()
	list, err := read(text, options)
	require.NoError(t, err, text)
	for i := range list.People {
		list.People[i].Row = 0
	}
	out, _ := json.Marshal(list.People)
	return string(out)
}

func encode(e encoding.Encoding, text string) string {
	encoded, _ := e.NewEncoder().String(text)
	return encoded
}

func workbook(t testing.TB, rows [][]string, edit func(*excelize.File)) string {
	t.Helper()
	book := excelize.NewFile()
	for i, row := range rows {
		require.NoError(t, book.SetSheetRow("Sheet1", "A"+strconv.Itoa(i+1), &row))
	}
	edit(book)
	out, err := book.WriteToBuffer()
	require.NoError(t, err)
	return out.String()
}

// untidy returns the people as someone might keep them.
func untidy(random *rand.Rand) (rows [][]string) {
	order := random.Perm(len(people[0]))
	spell := []func(string) string{strings.ToUpper, strings.Clone, func(s string) string { return " " + s + ": " }}[random.IntN(3)]
	rows = [][]string{{"Staff, by name; January"}, {"User"}, {}}[:random.IntN(4)]
	for i, person := range people {
		row := []string{}
		for _, column := range order {
			if i == 0 {
				row = append(row, spell(person[column]))
			} else {
				row = append(row, person[column]+[]string{"", " ", "\u00a0"}[random.IntN(3)])
			}
		}
		rows = append(rows, row)
		rows = append(rows, [][]string{{}, make([]string, len(order))}[:random.IntN(3)]...)
	}
	return rows
}

func TestAnyWayOfSavingGivesTheSameList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		rows := untidy(random)
		var out strings.Builder
		writer := csv.NewWriter(&out)
		writer.Comma, writer.UseCRLF = rune(",;\t|"[random.IntN(4)]), random.IntN(2) == 0
		require.NoError(t, writer.WriteAll(rows))
		text := out.String()
		text = []string{
			text, "\ufeff" + text, norm.NFD.String(text), encode(charmap.Windows1252, text), "sep=" + string(writer.Comma) + "\n" + text,
			strings.Repeat("\n", 2000) + text, strings.TrimRight(text, "\r\n"), strings.ReplaceAll(text, "\n", "\r"),
			encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), text), encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), text),
		}[random.IntN(10)]
		if i%20 == 0 {
			text = workbook(t, rows, func(*excelize.File) {})
		}
		require.JSONEq(t, wanted, said(t, text, staff.Options{}))
	}
}

func TestColumnsAndCells(t *testing.T) {
	for text, want := range map[string]string{
		"Employee ID,First name,Surname,Title,Job Title\n=\"007\",Ada,Byron,Ms,Analyst": `{"row":0,"id":"007","name":"Ada Byron","title":"Analyst"}`,
		"login,Name,Surname\n'010,Ada,Byron":                                            `{"row":0,"id":"010","name":"Ada Byron"}`,
		"id,Group 1,Group 2,Department\nada,a|b,,\"Research, Development\"":             `{"row":0,"id":"ada","groups":["a","b","research, development"]}`,
		"id, name, status\n\u200eada, Ada \"A\" Byron, Terminated\nid, name, status":    `{"row":0,"id":"ada","name":"Ada \"A\" Byron","active":false}`,
		"id,name,pay\n,,EUR\nada,,10\nTotal,,10":                                        `{"row":0,"id":"ada","name":""}`,
		"user\nzoë":                                                                     `{"row":0,"id":"zoë"}`,
	} {
		assert.JSONEq(t, "["+want+"]", said(t, text, staff.Options{}))
	}
	russian := encode(charmap.Windows1251, "Почта;ФИО;Status;Отдел\nIvan@example.com;Иван Петров;Full-time;x")
	options := staff.Options{Encoding: "windows-1251", Columns: map[string]string{"id": "почта", "email": "Почта", "name": "ФИО", "active": ""}}
	require.JSONEq(t, `[{"row":0,"id":"ivan@example.com","name":"Иван Петров","email":"Ivan@example.com"}]`, said(t, russian, options))
	list, _ := read(russian, options)
	require.Equal(t, []string{"Status", "Отдел"}, list.Unused)
}

func TestBadFilesNameTheCause(t *testing.T) {
	const head = "Staff\n\nid,name,email,admin\nada,Ada,,\n"
	for text, want := range map[string]string{
		head + "bob,Bob,bob(at)example.com,":            `row 5: email "bob(at)example.com": this is not an e-mail address`,
		head + ",Bob,,":                                 "row 5: it has no id",
		head + "ADA,Other,,":                            `row 5: the id "ada" is already in row 4`,
		head + "bob,Doe, Bob,,":                         "row 5: it has 5 cells, and the header 4",
		head + "bob,Bo":                                 "row 5: it has only 2 of the header's 4 cells",
		head + "bob,Bob,,\"no\ncarl,Carl,,":             `row 5: a cell that begins with " must end with one`,
		head + "bob,Bob,,maybe":                         `row 5: "maybe" under "admin" is neither yes nor no`,
		head + "bob,#N/A,,":                             `row 5: "#N/A" under "name" is a spreadsheet's error`,
		head + "1.23457E+11,Bob,,":                      "is a number that a spreadsheet has rounded",
		head + "Total,1,,":                              "looks like a note or a total",
		head + "Printed on Monday,,,":                   "looks like a note or a total",
		head + "bob,B\x1b[2J,,":                         "row 5: name",
		head + strings.Repeat(",", 100_000):             "row 5: it is longer than 64 KB",
		encode(charmap.Windows1251, head+"ivan,Иван,,"): "is garbled",
		encode(charmap.Windows1250, head+"m,Michał,,"):  "is garbled",
		"id,name\na,é\nb,\xe9\nc,":                      "is garbled",
		"name,email\nAda,ada@example.com":               `no column holds the users' ids: head one "id", or choose with --column id=HEADING (row 1 has "name", "email")`,
		"ID,Username\n1,ada":                            `both "ID" and "Username" could be the users' ids`,
		"id,Email,E-mail\nada,,":                        `row 1 has the column "Email" twice`,
		"\n,,\n":                                        "the file is empty",
		"%PDF-1.7\x00":                                  "neither XLSX nor CSV",
		"\xd0\xcf\x11\xe0":                              "an old .xls file",
		"PK\x03\x04":                                    "damaged or cut short",
	} {
		_, err := read(text, staff.Options{})
		assert.ErrorContains(t, err, want)
	}
}

func TestWorkbooks(t *testing.T) {
	rows := [][]string{{"id", "department"}, {"", "Sales"}, {""}, {"carl", "IT"}, {"dora"}}
	text := workbook(t, rows, func(book *excelize.File) {
		padded, _ := book.NewStyle(&excelize.Style{CustomNumFmt: new("000")})
		_, _ = book.NewSheet("Notes")
		for _, err := range []error{
			book.SetCellInt("Sheet1", "A2", 10), book.SetCellStyle("Sheet1", "A2", "A2", padded),
			book.SetCellInt("Sheet1", "A3", 123456789012345), book.MergeCell("Sheet1", "B2", "B3"),
			book.SetCellStr("Notes", "A1", "Name"), book.MoveSheet("Notes", "Sheet1"),
		} {
			require.NoError(t, err)
		}
	})
	require.JSONEq(t, `[{"row":0,"id":"010","groups":["sales"]}, {"row":0,"id":"123456789012345","groups":["sales"]},
		{"row":0,"id":"carl","groups":["it"]}, {"row":0,"id":"dora","groups":[]}]`, said(t, text, staff.Options{}))

	two := workbook(t, people, func(book *excelize.File) {
		_, _ = book.NewSheet("Leavers")
		require.NoError(t, book.SetSheetCol("Leavers", "A1", &[]string{"id", "eve"}))
	})
	_, err := read(two, staff.Options{})
	require.EqualError(t, err, `each of the sheets "Sheet1", "Leavers" could be the list: choose with --sheet NAME`)
	require.JSONEq(t, wanted, said(t, two, staff.Options{Sheet: "sheet1"}))
}

// withSheet returns a workbook whose worksheet's XML is changed.
func withSheet(t testing.TB, change func(string) string) string {
	t.Helper()
	text := workbook(t, people, func(*excelize.File) {})
	archive, err := zip.NewReader(strings.NewReader(text), int64(len(text)))
	require.NoError(t, err)
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, part := range archive.File {
		from, _ := part.Open()
		content, _ := io.ReadAll(from)
		if part.Name == "xl/worksheets/sheet1.xml" {
			content = []byte(change(string(content)))
		}
		to, _ := writer.Create(part.Name)
		_, _ = to.Write(content)
	}
	require.NoError(t, writer.Close())
	return out.String()
}

func TestDamagedWorkbooksAreRefused(t *testing.T) {
	before := func(mark, added string) func(string) string {
		return func(xml string) string { return strings.Replace(xml, mark, added+mark, 1) }
	}
	for want, change := range map[string]func(string) string{
		"unexpected EOF":          func(xml string) string { return strings.Split(xml, `<row r="3"`)[0] },
		"an entity":               before("<worksheet", `<!DOCTYPE a [<!ENTITY b "c">]>`),
		"invalid character":       before(`<row r="3"`, "&b;"),
		"nested more than 100":    before(`<row r="3"`, strings.Repeat("<a>", 200)),
		"row 4: it has more than": before("</sheetData>", `<row r="4"><c r="XFD4"><v>1</v></c></row>`),
	} {
		_, err := read(withSheet(t, change), staff.Options{})
		assert.ErrorContains(t, err, want)
	}
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	_, _ = writer.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: 101 << 20})
	require.NoError(t, writer.Close())
	_, err := read(out.String(), staff.Options{})
	require.ErrorContains(t, err, "unpacks to more than 100 MB")
}

// holdsUp checks that a list which is read can be planned without a panic, and that a second load changes nothing.
func holdsUp(t *testing.T, text string) {
	list, err := read(text, staff.Options{})
	if err != nil {
		return
	}
	load, empty := staff.Load{People: list.People}, &directory.Directory{}
	if first, err := load.Plan(empty, nil, nil); err == nil {
		second, err := load.Plan(empty.With(first.Accounts), first.Listing, nil)
		require.NoError(t, err)
		require.Empty(t, second.Changes)
	}
}

func FuzzCSV(f *testing.F) {
	f.Add("Staff\nid;Name;e-mail;manager;groups;status\n010;\"Zoë \"\"Z\"\"\";z@example.com;ΟΔΥΣ;a|b;active\nοδυς;İ;;;;no\n")
	f.Add("\xff\xfei\x00d\x00\n\x00a\x00")
	f.Fuzz(holdsUp)
}

func FuzzSheet(f *testing.F) {
	f.Add(`<sheetData><row r="1"><c t="s"><v>0</v></c><c r="B1" t="inlineStr"><is><t>group</t></is></c></row><row><c s="0"><v>10</v></c><c t="b"><v>1</v></c></row><row r="3"><c><f>A2</f><v>2</v></c></row></sheetData><mergeCells><mergeCell ref="B2:B3"/></mergeCells>`)
	f.Fuzz(func(t *testing.T, xml string) {
		holdsUp(t, withSheet(t, func(string) string { return "<worksheet>" + xml + "</worksheet>" }))
	})
}
