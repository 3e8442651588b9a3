package app

import (
	"fmt"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// ParseBinds reads the values of --bind.
func ParseBinds(flags []string) (map[model.Address]string, error) {
	binds := map[model.Address]string{}
	for _, flag := range flags {
		addr, id := SplitBind(flag)
		if id == "" {
			const example = `'module.web["a"].oci_core_instance.this=ocid1...'`
			return nil, fmt.Errorf("--bind %s: write it as ADDRESS=ID, in single quotes if the address has a key: %s",
				flag, example)
		}
		if other, twice := binds[addr]; twice && other != id {
			return nil, fmt.Errorf("--bind names %s twice: keep one", addr)
		}
		binds[addr] = id
	}
	return binds, nil
}

// SplitBind takes apart ADDRESS=ID or a bare ADDRESS, whose key may hold "=" too.
func SplitBind(flag string) (addr model.Address, id string) {
	parts := strings.Split(flag, "=")
	for i := range parts {
		if addr, err := model.ParseAddress(strings.TrimSpace(strings.Join(parts[:i+1], "="))); err == nil {
			return addr, strings.TrimSpace(strings.Join(parts[i+1:], "="))
		}
	}
	return model.Address{}, ""
}
