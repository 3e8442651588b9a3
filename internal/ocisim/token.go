package ocisim

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"time"
)

// claims are what clients, and the simulator, read from a token.
type claims struct {
	Subject  string `json:"sub"`
	Tenancy  string `json:"res_tenant"`
	IssuedAt int64  `json:"iat"`
	Expires  int64  `json:"exp"`
}

// Token returns a token that the simulator accepts until its lifetime is over.
// It serves as a session's, a resource principal's or a delegation token.
func (s *Sim) Token(subject string, lifetime time.Duration) string {
	return newToken(subject, s.tenancy, lifetime)
}

func newToken(subject, tenancy string, lifetime time.Duration) string {
	now := time.Now()
	content := claims{Subject: subject, Tenancy: tenancy, IssuedAt: now.Unix(), Expires: now.Add(lifetime).Unix()}
	payload := JSON(content).Body
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"RS256"}`)) + "." + encode(payload) + "." + encode([]byte("unsigned"))
}

func parseToken(token string) (c claims) {
	if parts := strings.Split(token, "."); len(parts) == 3 {
		// A token that does not decode has no claims, and so is refused.
		payload, _ := base64.RawURLEncoding.DecodeString(parts[1])
		_ = json.Unmarshal(payload, &c)
	}
	return c
}

// Subject returns who a call acts for: the subject of its token, or else its key's ID.
// The subject of an instance principal is "instance".
func (c Call) Subject() string {
	if token, ok := strings.CutPrefix(c.keyID(), "ST$"); ok {
		return parseToken(c.actingToken(token)).Subject
	}
	return c.keyID()
}

func (c Call) keyID() string {
	_, rest, _ := strings.Cut(c.Header.Get("Authorization"), `keyId="`)
	keyID, _, _ := strings.Cut(rest, `"`)
	return keyID
}

// actingToken is the delegation token of a call that has one, else its own.
func (c Call) actingToken(own string) string {
	if delegated := c.Header.Get("opc-obo-token"); delegated != "" {
		return delegated
	}
	return own
}

func (s *Sim) acceptsToken(call Call) bool {
	token, ok := strings.CutPrefix(call.keyID(), "ST$")
	acting := parseToken(call.actingToken(token))
	return ok && acting.Tenancy == s.tenancy && min(acting.Expires, parseToken(token).Expires) > time.Now().Unix()
}

// authService trades an instance's certificate for a token of its tenancy.
func authService() Service {
	return Service{Host: "auth", Base: "/v1", Routes: []Route{{
		Op: "GetInstanceToken", Method: http.MethodPost, Path: "/x509", Unsigned: true,
		Handle: func(r *Request) Reply {
			tenancy, _, _ := strings.Cut(r.keyID(), "/")
			return JSON(map[string]string{"token": newToken("instance", tenancy, time.Hour)})
		},
	}}}
}
