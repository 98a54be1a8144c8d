package machine

import (
	"strings"

	"github.com/routeslip/routeslip/engine/value"
)

// secrets returns those that the version names.
func (s *step) secrets() map[string]string {
	secrets := map[string]string{}
	for _, name := range s.version.Secrets {
		if secret := s.Secret(name); secret != "" {
			secrets[name] = secret
		}
	}
	return secrets
}

// redact removes the version's secrets from text that will be kept.
func (s *step) redact(text string) string {
	for _, secret := range s.secrets() {
		quoted := value.AppendString(nil, secret)
		text = strings.NewReplacer(secret, "[secret]", string(quoted[1:len(quoted)-1]), "[secret]").Replace(text)
	}
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD")
}
