package ocisim

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/oracle/oci-go-sdk/v65/common"
)

// Fingerprint names the one API key that the simulator accepts.
const Fingerprint = "20:3b:97:13:55:1c:5b:0d:d3:37:d8:50:4e:c5:3a:34"

// Each key is made once, since that takes longer than starting a simulator.
var (
	fullKeyPEM  = sync.OnceValue(func() []byte { return newKeyPEM(2048) })
	shortKeyPEM = sync.OnceValue(func() []byte { return newKeyPEM(1024) })
)

func newKeyPEM(bits int) []byte {
	key, err := rsa.GenerateKey(rand.Reader, bits)
	if err != nil {
		panic(fmt.Sprintf("ocisim: generate a key: %v", err))
	}
	return pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
}

func (s *Sim) keyPEM() []byte {
	if s.shortKey {
		return shortKeyPEM()
	}
	return fullKeyPEM()
}

// UserID returns the OCID of the user who owns the API key.
func (s *Sim) UserID() string { return strings.Replace(s.tenancy, "tenancy", "user", 1) }

func (s *Sim) keyID() string { return s.tenancy + "/" + s.UserID() + "/" + Fingerprint }

// ConfigurationProvider signs in an SDK client in this process.
func (s *Sim) ConfigurationProvider() common.ConfigurationProvider {
	key := string(s.keyPEM())
	return common.NewRawConfigurationProvider(s.tenancy, s.UserID(), s.regions[0], Fingerprint, key, nil)
}

// HTTPClient reaches the simulator from this process. Go reads the proxy
// variables only once, so they cannot serve several simulators.
func (s *Sim) HTTPClient() *http.Client { return s.proxy.httpClient() }

// WriteCredentials makes dir a home folder, with .oci/config, .oci/key.pem and
// the proxy's CA. It returns the variables that send a child process to the
// simulator with the DEFAULT profile there. Add them to Isolate(os.Environ()).
func (s *Sim) WriteCredentials(dir string) ([]string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	config := filepath.Join(dir, ".oci", "config")
	key := filepath.Join(dir, ".oci", "key.pem")
	certs := filepath.Join(dir, "certs")
	profile := fmt.Appendf(nil, "[DEFAULT]\nuser=%s\nfingerprint=%s\ntenancy=%s\nregion=%s\nkey_file=%s\n",
		s.UserID(), Fingerprint, s.tenancy, s.regions[0], key)
	if err := errors.Join(writePrivateFile(config, profile), writePrivateFile(key, s.keyPEM())); err != nil {
		return nil, err
	}
	env, err := s.proxy.env(filepath.Join(certs, "ca.pem"))
	if err != nil {
		return nil, err
	}
	return append(env,
		"SSL_CERT_DIR="+certs,
		"OCI_CONFIG_FILE="+config,
		// Unless it is given a profile, the provider prefers the account's own
		// ~/.oci/config to every variable.
		"OCI_CONFIG_FILE_PROFILE=DEFAULT",
		"TF_HOME_OVERRIDE="+dir,
	), nil
}

func writePrivateFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

// Isolate returns an environment without the variables that could lead a child
// process to a real tenancy, or around the proxy.
func Isolate(env []string) []string {
	prefixes := []string{"OCI_", "TF_VAR_", "TF_CLI_ARGS", "TF_WORKSPACE", "TF_DATA_DIR", "KUBERNETES_"}
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		startsName := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		return strings.HasSuffix(name, "_PROXY") || slices.ContainsFunc(prefixes, startsName)
	})
}
