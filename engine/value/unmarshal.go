package value

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// decoding is as lenient as encoding/json, which takes twice the time.
var decoding = jsonv2.JoinOptions(
	jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), jsonv2.MatchCaseInsensitiveNames(true),
	jsonv2.WithUnmarshalers(jsonv2.UnmarshalFromFunc(func(d *jsontext.Decoder, into *any) error {
		if *into = nil; d.PeekKind() != jsontext.KindNumber {
			return errors.ErrUnsupported // which leaves it to the library
		}
		digits, err := d.ReadValue()
		*into = json.Number(digits)
		return err
	})))

// Unmarshal decodes JSON and keeps the digits of its numbers, as json.Number.
func Unmarshal(data []byte, into any) error {
	err := jsonv2.Unmarshal(data, into, decoding)
	if err == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*jsonv2.SemanticError](err); ok && wrong.Err == nil {
		kind := map[jsontext.Kind]string{jsontext.KindBeginObject: "object", jsontext.KindBeginArray: "array"}[wrong.JSONKind]
		return fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.JSONPointer.LastToken(), "it"), cmp.Or(kind, wrong.JSONKind.String()))
	}
	if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("%w, at byte %d", broken.Err, broken.ByteOffset+1)
	}
	return err
}
