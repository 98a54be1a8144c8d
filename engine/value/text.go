package value

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/routeslip/routeslip/engine/directory"
)

// CheckText refuses text that cannot be stored.
func CheckText(text string) error {
	if strings.IndexByte(text, 0) >= 0 {
		return errors.New("must not contain the character U+0000")
	}
	if !utf8.ValidString(text) {
		return errors.New("must be valid UTF-8")
	}
	return nil
}

func text(raw any) (string, error) {
	switch raw := raw.(type) {
	case string:
		return raw, CheckText(raw)
	case Literal:
		return raw.Text, CheckText(raw.Text)
	}
	return "", errors.New("must be text")
}

func readString(raw any) (any, error) { return text(raw) }

func readUser(raw any) (any, error) {
	name, err := text(raw)
	if err != nil {
		return nil, err
	}
	return directory.UserID(name)
}

func readXML(raw any) (any, error) {
	document, err := text(raw)
	if err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(strings.NewReader(strings.TrimPrefix(document, "\ufeff")))
	// The document is already text, whatever encoding it declares.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	roots := 0
	for {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			roots++
			err = decoder.Skip()
		case xml.CharData:
			if strings.TrimSpace(string(token)) != "" {
				return nil, errors.New("must be XML, but has text outside the root element")
			}
		}
		switch {
		case errors.Is(err, io.EOF) && roots == 1:
			return document, nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("must be XML with one root element")
		case err != nil:
			line, column := decoder.InputPos()
			return nil, fmt.Errorf("must be well-formed XML (line %d, column %d)", line, column)
		}
	}
}

func readBoolean(raw any) (any, error) {
	switch raw := raw.(type) {
	case bool:
		return raw, nil
	case Literal:
		if word := strings.ToLower(raw.Text); word == "true" || word == "false" {
			return word == "true", nil
		}
	}
	return nil, errors.New("must be true or false")
}
