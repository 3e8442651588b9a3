package client

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/oracle/oci-go-sdk/v65/common"
	"github.com/oracle/oci-go-sdk/v65/common/auth"
)

// principalSource signs as the machine, function or pod that tfsync runs in. It
// gets a first token, so that a failure shows here and not in every call.
func (c *Credentials) principalSource() (source common.ConfigurationProvider, err error) {
	var place string
	switch c.SignIn.Auth {
	case instancePrincipal:
		place = "on an OCI compute instance"
		source, err = instanceSource()
	case cloudShell:
		place = "in OCI Cloud Shell"
		source, err = c.cloudShellSource()
	case resourcePrincipal:
		place = "in an OCI service that provides one, such as Functions or Container Instances"
		source, err = auth.ResourcePrincipalConfigurationProvider()
	case okeWorkloadIdentity:
		place = "in a pod of an enhanced OKE cluster"
		source, err = auth.OkeWorkloadIdentityConfigurationProvider()
	}
	if err == nil {
		_, err = common.IsConfigurationProviderValid(source)
	}
	if err != nil {
		// The SDK follows the cause with general advice, and may quote a token.
		cause, _, _ := strings.Cut(err.Error(), "\n")
		cause = quotedToken.ReplaceAllString(cause, "$1(hidden)")
		return nil, fmt.Errorf("cannot sign in with --auth %s, which works only %s: %s", c.SignIn.Auth, place, cause)
	}
	return source, nil
}

var quotedToken = regexp.MustCompile(`(token string ).*`)

const metadataTimeout = 10 * time.Second

// instanceSource gives up at the first call that gets no answer. Away from OCI
// the SDK would go on asking for minutes, and cannot be cancelled.
func instanceSource() (common.ConfigurationProvider, error) {
	found := make(chan common.ConfigurationProvider, 1)
	failed := make(chan error, 2)
	watch := func(client common.HTTPRequestDispatcher) (common.HTTPRequestDispatcher, error) {
		return watched{client, failed}, nil
	}
	go func() {
		source, err := auth.InstancePrincipalConfigurationProviderWithCustomClient(watch)
		if err != nil {
			failed <- err
			return
		}
		found <- source
	}()
	select {
	case source := <-found:
		return source, nil
	case err := <-failed:
		return nil, err
	case <-time.After(metadataTimeout):
		return nil, errors.New("the instance metadata service did not answer")
	}
}

// watched is an HTTP client that reports unanswered calls. It never blocks, since the SDK
// goes on using it after instanceSource has returned.
type watched struct {
	client common.HTTPRequestDispatcher
	failed chan<- error
}

func (w watched) Do(request *http.Request) (*http.Response, error) {
	response, err := w.client.Do(request)
	if err != nil {
		select {
		case w.failed <- err:
		default:
		}
	}
	return response, err
}

// cloudShellSource signs as the shell's instance, on behalf of the user.
func (c *Credentials) cloudShellSource() (common.ConfigurationProvider, error) {
	p := c.profile
	p["delegation_token_file"] = cmp.Or(p["delegation_token_file"], os.Getenv("OCI_DELEGATION_TOKEN_FILE"))
	p["tenancy"] = cmp.Or(p["tenancy"], os.Getenv("OCI_TENANCY"))
	if p["delegation_token_file"] == "" || p["tenancy"] == "" {
		return nil, fmt.Errorf("%s needs both delegation_token_file and tenancy", c.where())
	}
	token, err := readToken(p["delegation_token_file"])
	if err != nil {
		return nil, err
	}
	instance, err := instanceSource()
	return delegated{instance, p["tenancy"], token}, err
}

// delegated names the user's tenancy: the shell's instance is in one of Oracle's.
type delegated struct {
	common.ConfigurationProvider
	tenancy, token string
}

func (d delegated) TenancyOCID() (string, error) { return d.tenancy, nil }

func (d delegated) AuthType() (common.AuthConfig, error) {
	return common.AuthConfig{AuthType: common.InstancePrincipalDelegationToken, OboToken: &d.token}, nil
}
