package secret_test

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
)

// The made-up tokens are written in two halves, so that no scanner takes them for real.
const (
	privateKey = "-----BEGIN RSA PRIVATE" + " KEY-----\nMIIEow\n-----END RSA PRIVATE KEY-----"
	gitToken   = "ghp" + "_a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	cloudKey   = "AKIA" + "Q3EXAMPLE7MADEUP"
	chatHook   = "https://hooks.slack" + ".com/services/T01/B02/x9Yz8Wv7"
	webToken   = "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0.c2lnbmF0dXJl"
	request    = "https://objectstorage.eu-frankfurt-1.oraclecloud.com/p/Zk3_x-9Qw/n/acme/b/logs/o/"
	vaultOCID  = "ocid1.vaultsecret.oc1.eu-frankfurt-1.amaaaaaa7x2k9q"
	publicKey  = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGx9 ana@laptop"
)

// wantEach judges each NAME=VALUE as an entry of a map.
func wantEach(t *testing.T, holder string, want secret.Verdict, entries ...string) {
	t.Helper()
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		at := model.Path{holder, name}
		if got := secret.Judge(nil, at.Set(nil, value), at); got != want {
			t.Errorf("%s: %q is %d, want %d", holder, entry, got, want)
		}
	}
}

func TestSettingsNamedLikeCredentials(t *testing.T) {
	wantEach(t, "config", secret.Credential,
		"DB_PASS=pw", "DB_PASSWORD=123456", "dbPassword=x", "passWord=x", "PGPASSWORD=x", "MYSQL_PWD=x", "DBPASS=x",
		"DB_PW=x",
		"JWT_SIGNING_KEY=word", "AUTHORIZATION=Bearer abc", "STRIPE_KEY=abc", "APIKEY=abc", "KEY=abc", "SECRETKEY=abc",
		"PIN=1234", "SALT=abc", "COOKIE=abc", "SESSION=abc", "REDIS_AUTH=abc", "SENTRY_DSN=abc", "TOKEN=60",
		"PASSWORD_2=abc",
		"PASSWORD_PROD=abc", "CLIENT_SECRET=abc", "CREDS=abc", "user_data=abc", "userdata=abc", "connection-string=abc",
		"license_key=abc", "WEBHOOK_URL=https://example.com/chat", "SECRET_ID=3f2b8c1e-9d4a-4f6b-8a2e-7c5d1e9f0a3b",
		"TOKEN_TTL=x8Kq2mZp", "PASSWORD_FILE=x8Kq2mZp", "SNMP_COMMUNITY=private", "DB_PASSWORD=$ecret",
		"DB_PASSWORD=-abc",
	)
}

func TestValuesShapedLikeCredentials(t *testing.T) {
	for _, value := range []string{
		"postgres://app:pw@db/x", "redis://:pw@cache:6379", "https://x9Yz8Wv7Ut6Sr5@git.example.com/x", privateKey,
		base64.StdEncoding.EncodeToString([]byte(privateKey)), gitToken, cloudKey, chatHook, webToken, request,
		"https://discord.com/api/webhooks/123/abc", "https://acme.webhook.office.com/webhookb2/a@b/IncomingWebhook/c",
		"Bearer x9Yz8Wv7", "Basic dXNlcjpwYXNz", "jdbc:oracle:thin:scott/tiger@db", "app:pw@tcp(db:3306)/x",
		"scott/tiger@db.example.com:1521/pdb", "Server=db;User Id=app;Password=pw;",
		"https://example.com/x?api_key=abc",
		"https://example.com/x?a=1&sig=abc", "redis-server --requirepass pw", "password: Summer2024!",
		"use " + gitToken + " to clone",
		`{"db":{"password":"pw"}}`, `[{"name":"DB_PASSWORD","value":"pw"}]`, `[{"Key":"token","Value":"pw"}]`,
		`{"password":{"value":"pw"}}`, `{"password":123456}`, `{"url":"postgres://app:pw@db/x"}`,
		`["--requirepass","pw"]`,
		`{"inner":"{\"token\":\"pw\"}"}`, "$6$rounds=5000$abcdefgh$ijklmnopqrstuv", publicKey + "\n" + privateKey,
		`any(http.request.headers[(i 'X-Api-Key')] eq 'abc')`, "export DB_PASSWORD='a b'\nrun",
	} {
		for _, holder := range []string{"metadata", "freeform_tags"} {
			wantEach(t, holder, secret.Credential, "note="+value)
		}
		if secret.Judge(nil, model.Object{"description": value}, model.P("description")) != secret.Credential {
			t.Errorf("the description %q is not hidden", value)
		}
	}
}

func TestSettingsInDoubt(t *testing.T) {
	wantEach(t, "environment_variables", secret.Doubtful,
		"A=x8Kq2mZp", "A=Summer2024!", "A=Welcome123", "A=admin123", "A=d41d8cd98f00b204e9800998ecf8427e",
		"A=c2VjcmV0IHRleHQ=",
		"A=3f2b8c1e-9d4a-4f6b-8a2e-7c5d1e9f0a3b", "A=correct horse battery staple", "A=correct-horse-battery-staple",
		"A=admin:hunter", "A=4111111111111111", "A=4111-1111-1111-1111", "A=https://example.com/in/x8Kq2mZp",
		"A=xkqjzhwbvmtr",
		"A=https://example.com/?k=x8Kq2mZp", "A=#!/bin/sh\necho hi", `A={"a":["x8Kq2mZp"]}`, "A=/data/x8Kq2mZp",
		"A=auth hunter",
		"A=supersecret", "A=my-password-1",
	)
}

func TestHarmlessSettings(t *testing.T) {
	wantEach(t, "config", secret.Public,
		"TOKEN_TTL=60", "TOKEN_EXPIRY=15m", "MAX_TOKENS=4096", "PASSWORD_MIN_LENGTH=12", "USE_TOKEN=true",
		"AUTH_MODE=oidc",
		"DB_PASSWORD="+vaultOCID, "SECRET_OCID="+vaultOCID, "SECRET_NAME=shop-db", "DB_PASSWORD_FILE=/run/secrets/db",
		"TOKEN_URL=https://login.example.com/oauth2/v1/token", "KEY_ALGORITHM=RS256", "TOKENIZER=bert", "BYPASS=cache",
		"PARTITION_KEY=customer", "SESSION_TIMEOUT=30", "AUTHOR=ana",
		"ssh_authorized_keys="+publicKey+"\n\n# ops\n"+publicKey,
		"ssh_key="+publicKey, "JWT_KEY=-----BEGIN PUBLIC KEY-----\nMIIB\n-----END PUBLIC KEY-----", "DB_PASSWORD=",
		"TOKEN=${VAULT_TOKEN}",
		"A=info", "A=DEBUG", "A=8080", "A=0.75", "A=-1", "A=512Mi", "A=v1.2.3", "A=eu-frankfurt-1",
		"A=VM.Standard.E4.Flex", "A=web01",
		"A=db.internal.example.com", "A=db.example.com:5432", "A=10.0.0.0/16", "A=fd00::1", "A=ops@example.com",
		"A=/var/log/app.log",
		"A=https://api.example.com/v1/orders?page=2", "A=postgres://db:5432/shop", "A=postgres://app@db/shop",
		"A=Europe/Berlin",
		"A=en_US.UTF-8", "A=a,b,c", "A=Hello world", "A=-Xmx512m -Dmode=fast", "A=0 3 * * *", "A=2026-01-02T03:04:05Z",
		"A=*",
		"A=fra.ocir.io/acme/shop:1.4", "A=nginx:latest", "A=Uocm:EU-FRANKFURT-1-AD-1", "A=1:5:"+vaultOCID,
		"A="+vaultOCID+","+vaultOCID,
		"A=oci://logs@acme/daily",
		"A=https://a1b2c3d4e5f6g7h8i9j0k1l2m3.apigateway.eu-frankfurt-1.oci.customer-oci.com/v1",
		`A={"replicas":3,"token":{"ttl":60}}`, `A=[{"name":"MODE","value":"batch"}]`,
		`A=[{"key":"gpu","operator":"Exists"}]`,
		`A={"secretId":"`+vaultOCID+`"}`, "A=com.example.shop.OrderHandler", "SECRET_NAME=db-password",
	)
}

func TestTags(t *testing.T) {
	wantEach(t, "freeform_tags", secret.Credential, "db_password=pw", "ApiKey=abc", "admin-pass=pw", "token=abc")
	wantEach(t, "defined_tags", secret.Credential, "Ops.Password=pw")
	wantEach(t, "defined_tags", secret.Public, "Secrets.Team=payments")
	wantEach(t, "freeform_tags", secret.Public,
		"Key=blue", "auth=ldap", "secret=true", "secret-rotation=every 90 days", "password_policy=strict",
		"Secretary=Ana",
		"commit=d41d8cd98f00b204e9800998ecf8427e", "ticket=3f2b8c1e-9d4a-4f6b-8a2e-7c5d1e9f0a3b", "license=BYOL",
		"note=Anything at all, with $igns & 日本語!", "secret="+vaultOCID, "session=morning", "CostCenter=CC-4711",
	)
}

func TestOrdinaryTextIsPublic(t *testing.T) {
	for _, c := range []struct{ argument, text string }{
		{"display_name", "secret-rotation-token-service"}, {"name", "password-admins"},
		{"display_name", "sk-production-cluster-west"},
		{"description", "Secrets: rotated monthly by the security team"},
		{"description", "Checks the bearer token of each call"},
		{"description", "Bearer tokens expire after an hour"}, {"description", "Basic monitoring for web servers"},
		{"description", "See https://wiki.example.com/p/networking/start"},
		{"description", "Mail ops@example.com: keys, tokens"},
		{"statements", "Allow group Ops to read secret-bundles in tenancy where target.secret.name = 'db'"},
		{"statements", "Allow any-user to use keys in tenancy where request.principal.token = 'x'"},
		{"rdata", `"v=DKIM1; k=rsa; p=MIGfMA0GCSqGSIb3DQEBAQUAA4GN"`}, {"rdata", `"site-verification-token=x8Kq2mZp"`},
		{"id", "zoneNameOrId/example.com/domain/hooks.example.com/rtype/A"},
		{"id", "backendSets/webhooks/backends/10.0.0.1:80"},
		{"url", "https://api.example.com/webhooks/stripe/events"}, {"id", "backendSets/token/backends/10.0.0.1:80"},
		{"ssh_public_keys", publicKey}, {"secret_name", "db"}, {"token_header", "Authorization"},
		{"secret_id", vaultOCID},
		{"admin_password", vaultOCID}, {"body", "The disk is nearly full: call the on-call engineer."},
		{"condition", `{"eventType":["com.oraclecloud.secrets.getsecretbundle"],"data":{"key":"x"}}`},
		{"query", `CpuUtilization[1m]{resourceId = "x"}.mean() > 80`},
		{"image_url", "fra.ocir.io/acme/shop@sha256:d41d8cd98f00b204"},
	} {
		if secret.Judge(nil, model.Object{c.argument: c.text}, model.P(c.argument)) != secret.Public {
			t.Errorf("%s = %q is hidden", c.argument, c.text)
		}
		if c.argument != "statements" && c.argument != "rdata" && secret.Redact(c.text) != c.text {
			t.Errorf("%q is redacted to %q", c.text, secret.Redact(c.text))
		}
	}
}

const gateway = "specification.0.routes.0.request_policies.0."

var places = []struct {
	resourceType, at, value string
	// hidden are the paths inside the value that are not public.
	hidden string
}{
	{"container_instances_container_instance", "containers.0.arguments",
		`["--port","80","--requirepass","pw","--no-auth","--fast"]`, "3"},
	{"container_instances_container_instance", "containers.0.command",
		`["mysql","-p","pw","-P","3306","--token=pw","-u","a:b"]`, "2 5 7"},
	{"container_instances_container_instance", "containers.0.command", `["sh","-c","nginx -g 'daemon off;'"]`, ""},
	{"container_instances_container_instance", "containers.0.health_checks.0.headers",
		`[{"name":"X-Auth-Key","value":"pw"}]`, "0.value"},
	{"apigateway_deployment", gateway + "header_transformations.0.set_headers.0.items", `[
			{"name":"Authorization","values":["pw"]}, {"name":"X-Trace","values":["x8Kq2mZp","on"]},
			{"name":"Authorization","values":["${request.headers[x-user]}"]}]`, "0.values.0 1.values.0"},
	{"apigateway_deployment", gateway + "query_parameter_transformations.0.set_query_parameters.0.items",
		`[{"name":"api_key","values":["pw"]},{"name":"lang","values":["en"]}]`, "0.values.0"},
	{"load_balancer_rule_set", "items", `[{"header":"X-Auth-Key","value":"pw"},
			{"header":"X-Origin","suffix":"x8Kq2mZp"},
			{"header":"Strict-Transport-Security","value":"max-age=31536000; includeSubDomains"},
			{"header":"Content-Security-Policy","value":"default-src 'self'"},
			{"header":"Access-Control-Allow-Credentials","value":"true"},
			{"header":"Access-Control-Allow-Headers","value":"Authorization, Content-Type"},
			{"redirect_uri":[{"query":"?{query}"}]},
			{"redirect_uri":[{"query":"?k=x8Kq2mZp"}]}]`, "0.value 1.suffix 7.redirect_uri.0.query"},
	{"health_checks_http_monitor", "headers", `{"Cookie":"a","Accept":"application/json"}`, "Cookie"},
	{"core_instance_configuration", "instance_details.0.launch_details.0.extended_metadata",
		`{"a":"x8Kq2mZp","b":"web"}`, "a"},
	{"containerengine_node_pool", "node_metadata", `{"user_data":"abc"}`, "user_data"},
	{"containerengine_addon", "configurations",
		`[{"key":"authType","value":"instance"},{"key":"a","value":"x8Kq2mZp"}]`, "1.value"},
	{"dataflow_application", "parameters", `[{"name":"pw","value":"a"},{"name":"day","value":"monday"}]`, "0.value"},
	{"dataflow_application", "configuration", `{"fs.s3a.secret.key":"a","spark.executor.cores":"2"}`,
		"fs.s3a.secret.key"},
	{"datascience_job", "job_configuration_details", `[{"command_line_arguments":"-n 3 x8Kq2mZp"}]`,
		"0.command_line_arguments"},
	{"devops_build_pipeline", "build_pipeline_parameters.0.items", `[{"name":"A","default_value":"x8Kq2mZp"}]`,
		"0.default_value"},
	{"core_volume_attachment", "", `{"chap_secret":"a","chap_username":"b"}`, "chap_secret"},
	{"database_autonomous_database", "", `{"admin_password":"a","db_name":"b"}`, "admin_password"},
	{"ons_subscription", "", `{"topic_id":"t","protocol":"CUSTOM_HTTPS","endpoint":"https://example.com"}`, "endpoint"},
	{"ons_subscription", "", `{"topic_id":"t","protocol":"EMAIL","endpoint":"ops@example.com"}`, ""},
	{"network_firewall_network_firewall_policy_decryption_rule", "",
		`{"network_firewall_policy_id":"p","secret":"inbound"}`, ""},
}

func TestPlacesInTheProvidersTypes(t *testing.T) {
	schemas := schema.Embedded()
	for _, c := range places {
		var value any
		if err := json.Unmarshal([]byte(c.value), &value); err != nil {
			t.Fatal(err)
		}
		var at model.Path
		if c.at != "" {
			at = model.P(c.at)
		}
		block := schemas("oci_" + c.resourceType)
		if block.At(at) == nil {
			t.Fatalf("%s has no %s", c.resourceType, c.at)
		}
		var got []string
		for _, path := range secret.InClear(block, at.Set(nil, value)) {
			steps, _ := json.Marshal(path[len(at):])
			got = append(got, strings.NewReplacer("[", "", "]", "", `"`, "", ",", ".").Replace(string(steps)))
		}
		if strings.Join(got, " ") != c.hidden {
			t.Errorf("%s %s: hidden are %q, want %q", c.resourceType, c.at, got, c.hidden)
		}
	}
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"cannot reach postgres://app:pw@db/x": "cannot reach postgres://app:(sensitive)@db/x",
		gitToken + " is refused":              "(sensitive) is refused",
		`bad body {"password":"a b","n":1}`:   `bad body {"password":(sensitive),"n":1}`,
		"GET /x?token=" + webToken + "&a=1":   "GET /x?token=(sensitive)&a=1",
		"404-NotAuthorizedOrNotFound: Authorization failed or requested resource not found": "",
		"secrets.auto.tfvars:3: Invalid expression":                                         "",
	} {
		if want == "" {
			want = text
		}
		if got := secret.Redact(text); got != want || secret.Redact(got) != got {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
	if got := secret.RedactQuoted(`"pw" is bad: expected a URL, got pw`); strings.Contains(got, "pw") {
		t.Errorf("got %q", got)
	}
}

func BenchmarkInClear(b *testing.B) {
	subnet := model.Object{
		"display_name": "app-subnet-12", "cidr_block": "10.0.1.0/24", "dns_label": "app",
		"description":   "The shop's servers: all of them",
		"freeform_tags": model.Object{"team": "payments", "env": "prod"},
		"defined_tags":  model.Object{"Ops.CostCenter": "4711"},
	}
	for b.Loop() {
		secret.InClear(nil, subnet)
	}
}
