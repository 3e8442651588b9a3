package sheets

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

const (
	healthCheck   = "health_checker.0."
	backupsHeader = "Backup <Backend Server Name>"
)

func backendSetsSheet() *t.Sheet {
	lb := loadBalancer()
	set := lb.part("backend set", "backend_set", "Backend Set Name", slices.Concat([]t.Column{
		t.Col("Backend Policy(LEAST_CONNECTIONS|ROUND_ROBIN|IP_HASH)", "policy", t.Enum("ROUND_ROBIN", "LEAST_CONNECTIONS", "IP_HASH")).Must().Or("ROUND_ROBIN"),
		t.Col("Backend HealthCheck Protocol(HTTP|TCP)", healthCheck+"protocol", t.Enum("HTTP", "TCP").Open()).Must().Or("HTTP"),
	}, healthColumns("interval_ms"), cookieColumns(), tlsColumns("UseSSL(y|n)"), []t.Column{backupsColumn()})...)
	set.Columns, set.Finish = slices.Insert(set.Columns, 0, lb.compartment()), checkRoot
	backends := lb.backends("backendset_name", addressOfServer())
	backends.Finish = func(c *t.Ctx) {
		describeBackend(c)
		if slices.ContainsFunc(cell.Split(c.Cell(backupsHeader), ","), func(entry string) bool { return namesBackend(c, entry, c.Node) }) {
			c.Set("backup", true)
		}
	}
	set.Parts = []*t.Part{backends}
	return &t.Sheet{
		Name: "LB-BackendSet-BackendServer", Aliases: []string{"BackendSet-BackendServer"}, Parts: []*t.Part{set},
		FillDown: []string{t.RegionHeader, "Compartment Name", lb.header}, Order: []string{"Backend Set Name", backends.Columns[0].Header},
		Help: "Backend sets of load balancers, one a row. A backend is ip:port, or [compartment@]instance:port.",
	}
}

func healthColumns(interval string) []t.Column {
	return []t.Column{
		t.Col("Backend HealthCheck Port", healthCheck+"port", t.Between("a port", 0, 65535)).Note("0 means each backend's own."),
		t.Col("Backend HealthCheck URL", healthCheck+"url_path", t.Text()).Note("Blank in a new HTTP check means `/`."),
		t.Col("Backend HealthCheck Interval In Millis", healthCheck+interval, t.Number()),
	}
}

// checkRoot gives an HTTP health check the path that OCI demands.
func checkRoot(c *t.Ctx) {
	if strings.HasPrefix(c.Text(healthCheck+"protocol"), "HTTP") && c.Get(healthCheck+"url_path") == nil {
		c.Set(healthCheck+"url_path", "/")
	}
}

// server is how one kind of backend names a server that is not given by its address.
type server struct {
	path string
	find func(c *t.Ctx, compartment, name string) (any, error)
}

// addressOfServer takes an instance's private address.
func addressOfServer() server {
	return server{"ip_address", func(c *t.Ctx, compartment, name string) (any, error) {
		if len(instanceTarget().Candidates(c, cell.Unescape(name))) == 0 && c.Foreign() {
			return t.Text().Parse(c, variableFor(cell.Unescape(name)+" ip"), nil)
		}
		v, err := instanceTarget().FindIn(c, compartment, name)
		if instance := c.Resolve(v); instance != nil {
			return instance.Ref("private_ip"), nil
		}
		return nil, cmp.Or(err, t.Bad("the instance "+name+" is not in this folder", "write its IP address"))
	}}
}

// serverOf writes a backend without its port.
func serverOf(c *t.Ctx, backend *t.Node) string {
	v := cmp.Or(backend.Get("target_id"), backend.Get("ip_address"))
	if ref, _ := v.(model.Ref); ref.To.Type == instanceType && (ref.Attr == "id" || ref.Attr == "private_ip") {
		return t.RefIn(instanceTarget()).Show(c.Inside("&"), c.Resolve(v).Ref("id"))
	}
	return c.Show(v)
}

// backends lists a backend set's servers in one cell. Link is their attribute for the set.
func (h holder) backends(link string, named server) *t.Part {
	column := t.Column{
		Header: "Backend ServerComp@ServerName:Port", Stage: t.Linking,
		Format: t.Format{Syntax: "`ip:port` or `[compartment@]instance:port`; several separated by `,`"},
		Get:    func(c *t.Ctx) string { return serverOf(c, c.Node) + ":" + c.Show(c.Get("port")) },
		Set: func(c *t.Ctx, text string) error {
			where, port := cell.CutLast(text, ":")
			if where == "" || port == "" {
				return t.Bad(text+" is not a backend", "write ip:port or instance:port")
			}
			if where != serverOf(c, c.Node) {
				c.Fail(named.read(c, where))
			}
			return c.Read("port", t.Between("a port", 0, 65535), port)
		},
	}
	return &t.Part{
		Noun: "backend", Type: h.prefix + "backend", Link: link, LinkAttr: "name", Inherit: []string{h.link}, Packed: ",",
		Columns: []t.Column{column}, Finish: describeBackend,
	}
}

func (s server) read(c *t.Ctx, text string) error {
	if !strings.Contains(text, "@") {
		// Older workbooks write compartment&name.
		text = strings.Replace(text, "&", "@", 1)
	}
	compartment, name := cell.CutLast(text, "@")
	c.Set("ip_address", nil)
	c.Set("target_id", nil)
	if _, err := netip.ParseAddr(name); err == nil || strings.Trim(name, "0123456789.") == "" || s.path == "ip_address" && strings.HasPrefix(name, "${") {
		return c.Read("ip_address", t.IP(), name)
	}
	v, err := s.find(c, compartment, name)
	c.Set(s.path, v)
	return err
}

func describeBackend(c *t.Ctx) {
	_, name := cell.CutLast(serverOf(c, c.Node), "@")
	c.Describe(c.Parent.Name(), strings.TrimPrefix(name, "${var."), c.Text("port"))
}

// namesBackend reports whether text is a backend's server, with or without its compartment and port.
func namesBackend(c *t.Ctx, text string, backend *t.Node) bool {
	_, given := cell.CutLast(text, "@")
	_, name := cell.CutLast(serverOf(c.Inside(","), backend), "@")
	given = strings.TrimSuffix(given, ":"+backend.Text("port"))
	if server := backend.Follow("ip_address"); server != nil && given != "" && given == server.Text(vnic+"private_ip") {
		return true
	}
	return strings.EqualFold(given, name) || variableFor(cell.Unescape(given)+" ip") == name
}

func backupsColumn() t.Column {
	backends := func(c *t.Ctx) []*t.Node { return c.Linked("oci_load_balancer_backend", "backendset_name") }
	return t.Column{
		Header: backupsHeader, Stage: t.Last, Format: t.Format{Syntax: "backends of this row, each with or without its port; several separated by `,`"},
		Get: func(c *t.Ctx) string {
			var backups []string
			for _, backend := range backends(c) {
				if backend.Get("backup") == true {
					backups = append(backups, serverOf(c.Inside(","), backend)+":"+backend.Text("port"))
				}
			}
			return strings.Join(backups, ",")
		},
		Set: func(c *t.Ctx, text string) error {
			backups := map[*t.Node]bool{}
			for _, entry := range cell.Split(text, ",") {
				named := slices.DeleteFunc(backends(c), func(backend *t.Node) bool { return !namesBackend(c, entry, backend) })
				if len(named) == 0 {
					c.Warn(entry+" is no backend of this set", "name one of the row's backends")
				}
				for _, backend := range named {
					backups[backend] = true
				}
			}
			for _, backend := range backends(c) {
				if backups[backend] || backend.Get("backup") == true {
					backend.Set("backup", backups[backend])
				}
			}
			return nil
		},
	}
}

// cookieColumns hold one of two blocks, which the provider does not allow together.
func cookieColumns() []t.Column {
	const own, application = "lb_cookie_session_persistence_configuration.0", "session_persistence_configuration.0"
	kinds := t.Enum("n=none", "LB="+own, "Backend Server="+application, "no=none")
	block := func(c *t.Ctx) string {
		for _, path := range []string{own, application} {
			if c.Get(path) != nil {
				return path
			}
		}
		return "none"
	}
	setting := func(header, attr string, codec t.Codec) t.Column {
		return t.Column{
			Header: header, Format: codec.Format,
			Get: func(c *t.Ctx) string { return codec.Text(c, c.Get(block(c)+"."+attr)) },
			Set: func(c *t.Ctx, text string) error {
				if path := block(c) + "." + attr; c.Has(path) && (text != "" || !c.IsNew()) {
					return c.Read(path, codec, text)
				}
				if value, isFlag := cell.Bool(text); text != "" && (value || !isFlag) {
					c.Warn("this cell is not read for this kind of session", "change Cookie Session, or clear the cell")
				}
				return nil
			},
		}
	}
	kind := t.Column{
		Header: "Cookie Session(n|LB|Backend Server)", Format: kinds.Format,
		Get: func(c *t.Ctx) string { return kinds.Text(c, block(c)) },
		Set: func(c *t.Ctx, text string) error {
			v, err := kinds.Value(c, cmp.Or(text, "n"), nil)
			from := block(c)
			if to, _ := v.(string); err == nil && to != from {
				kept := model.Object{"disable_fallback": c.Get(from+".disable_fallback") == true}
				kept = model.P("cookie_name").Set(kept, c.Get(from+".cookie_name"))
				if c.Set(from, nil); to != "none" {
					c.Set(to, kept)
				} else {
					c.Warn("Terraform leaves the session as it is in the tenancy", "turn it off in the console too")
				}
			}
			return err
		},
	}
	return []t.Column{kind, setting("Cookie Name", "cookie_name", t.Text()), setting("Disable Fallback(TRUE|FALSE)", "disable_fallback", t.Bool()), setting("Cookie Path", "path", t.Text())}
}

func networkBalancer() holder {
	return holder{
		Target: t.Target{Noun: "network load balancer", Types: []string{"oci_network_load_balancer_network_load_balancer"}, Kind: "networkloadbalancer"},
		header: "NLB Name", link: "network_load_balancer_id", prefix: "oci_network_load_balancer_",
	}
}

func networkBalancersSheet() *t.Sheet {
	nlb := networkBalancer()
	return &t.Sheet{
		Name: "NLB-Listeners", FillDown: []string{t.RegionHeader}, Prepare: sameAsAbove(nlb.header),
		Help: "Network load balancers, with one row for each listener.",
		Parts: []*t.Part{{
			Noun: nlb.Noun, Type: nlb.Types[0], Key: []string{"Compartment Name", nlb.header}, Continues: true,
			Columns: t.Tagged("", t.CompartmentName(), displayName(nlb.header), networkDetails("subnet_id"),
				t.Col("Is Preserve Source Destination(True|False)", "is_preserve_source_destination", t.Bool()),
				t.Col("NSGs", "network_security_group_ids", nsgs("subnet_id")), t.Col("Is Private(True|False)", "is_private", t.Bool()),
				t.Col("IP Address", "assigned_private_ipv4", t.IP()), reservedIP("Reserved IP(Y|N|OCID)")),
			Finish: ignoreAssignedAddress,
			Parts: []*t.Part{{
				Noun: "listener", Type: nlb.prefix + "listener", Link: nlb.link, Key: []string{"Listener Name"}, Unique: true,
				Columns: []t.Column{
					name("Listener Name"), t.Col("Backend Set Name", "default_backend_set_name", nlb.backendSet()).Must(),
					t.Col("Listener Protocol(UDP|TCP|UDP/TCP|Any)", "protocol", t.Enum("TCP", "UDP", "UDP/TCP=TCP_AND_UDP", "Any=ANY", "L3IP")).Must(),
					t.Col("Listener Port", "port", t.Between("a port", 0, 65535)).Must().Note("0 means any."),
				},
			}},
		}},
	}
}

func networkBackendSetsSheet() *t.Sheet {
	nlb := networkBalancer()
	set := nlb.part("backend set", "backend_set", "Backend Set Name", append([]t.Column{
		t.Col("Backend Policy(FIVE_TUPLE|THREE_TUPLE|TWO_TUPLE)", "policy", t.Enum("FIVE_TUPLE", "THREE_TUPLE", "TWO_TUPLE")).Must().Or("FIVE_TUPLE"),
		t.Col("Is Preserve Source(True|False)", "is_preserve_source", t.Bool()),
		t.Col("Backend HealthCheck Protocol(HTTP|HTTPS|TCP|UDP|DNS)", healthCheck+"protocol", t.Enum("HTTP", "HTTPS", "TCP", "UDP", "DNS")).
			Must().Or("HTTP").Was("Backend HealthCheck Protocol(HTTP|HTTPS|TCP|UDP)"),
		t.Col("Domain Name", healthCheck+"dns.0.domain_name", t.Text()).Note("For a DNS health check."),
	}, healthColumns("interval_in_millis")...)...)
	set.Columns, set.Finish = slices.Insert(set.Columns, 0, nlb.compartment()), checkRoot
	set.Parts = []*t.Part{nlb.backends("backend_set_name", server{"target_id", instanceTarget().FindIn})}
	return &t.Sheet{
		Name: "NLB-BackendSets-BackendServers", FillDown: []string{t.RegionHeader, "Compartment Name", nlb.header}, Parts: []*t.Part{set},
		Help: "Backend sets of network load balancers, one a row. A backend is ip:port, or [compartment@]instance:port.",
	}
}

// ignoreAssignedAddress lets a balancer that exists already be imported without being replaced.
func ignoreAssignedAddress(c *t.Ctx) {
	if c.Get("assigned_private_ipv4") != nil {
		c.Ignore("assigned_private_ipv4", model.AtCreation)
	}
}
