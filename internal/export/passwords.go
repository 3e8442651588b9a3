package export

import (
	"regexp"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

var userArgument = regexp.MustCompile(`^(\w+_)?user(name)?$`)

// askForPasswords gives a place to the password beside each user name, which OCI never
// returns. A block that takes its password from a vault needs none.
func (l *Live) askForPasswords() {
	for name, v := range l.Config {
		l.askForPasswordsIn(model.Path{name}, v)
	}
}

func (l *Live) askForPasswordsIn(at model.Path, v any) {
	switch v := v.(type) {
	case string:
		l.askForPasswordBeside(at)
	case []any:
		for i, element := range v {
			block, _ := element.(model.Object)
			for name, inner := range block {
				l.askForPasswordsIn(at.With(i, name), inner)
			}
		}
	}
}

func (l *Live) askForPasswordBeside(user model.Path) {
	name, _ := user[len(user)-1].(string)
	if !strings.Contains(name, "user") || !userArgument.MatchString(name) {
		return
	}
	prefix := name[:strings.LastIndex(name, "user")]
	block := user[:len(user)-1]
	siblings, _ := block.Get(l.Config).(model.Object)
	if siblings["password_secret_id"] != nil || siblings["secret_id"] != nil {
		return
	}
	for _, password := range []string{prefix + "password", prefix + "app_password"} {
		f := l.Schema.At(block.With(password))
		if f != nil && f.Sensitive && f.Settable() && siblings[password] == nil {
			// hideSecrets takes the blank for a secret that OCI never returns.
			l.Config = block.With(password).Set(l.Config, "")
		}
	}
}
