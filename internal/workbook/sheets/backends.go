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
	policies := t.Enum("ROUND_ROBIN", "LEAST_CONNECTIONS", "IP_HASH")
	protocols := t.Enum("HTTP", "TCP").Open()
	columns := slices.Concat(
		[]t.Column{
			t.Col("Backend Policy(LEAST_CONNECTIONS|ROUND_ROBIN|IP_HASH)", "policy", policies).Must().Or("ROUND_ROBIN"),
			t.Col("Backend HealthCheck Protocol(HTTP|TCP)", healthCheck+"protocol", protocols).Must().Or("HTTP"),
		},
		healthColumns("interval_ms"),
		cookieColumns(),
		tlsColumns("UseSSL(y|n)"),
		[]t.Column{backupsColumn()},
	)
	backends := lb.backends("backendset_name", addressOfServer())
	backends.Finish = func(c *t.Ctx) {
		describeBackend(c)
		for _, backup := range cell.Split(c.Cell(backupsHeader), ",") {
			if namesBackend(c, backup, c.Node) {
				c.Set("backup", true)
			}
		}
	}
	return &t.Sheet{
		Name:     "LB-BackendSet-BackendServer",
		Aliases:  []string{"BackendSet-BackendServer"},
		Help:     "Backend sets of load balancers, one a row. A backend is ip:port, or [compartment@]instance:port.",
		FillDown: []string{t.RegionHeader, "Compartment Name", lb.header},
		Order:    []string{"Backend Set Name", backends.Columns[0].Header},
		Parts:    []*t.Part{lb.backendSetPart(columns, backends)},
	}
}

func (parent container) backendSetPart(columns []t.Column, backends *t.Part) *t.Part {
	set := parent.childPart("backend set", "backend_set", "Backend Set Name", columns...)
	set.Columns = slices.Insert(set.Columns, 0, parent.compartment())
	set.Finish = defaultHealthPath
	set.Parts = []*t.Part{backends}
	return set
}

func healthColumns(interval string) []t.Column {
	return []t.Column{
		t.Col("Backend HealthCheck Port", healthCheck+"port", t.Between("a port", 0, 65535)).
			Note("0 means each backend's own."),
		t.Col("Backend HealthCheck URL", healthCheck+"url_path", t.Text()).Note("Blank in a new HTTP check means `/`."),
		t.Col("Backend HealthCheck Interval In Millis", healthCheck+interval, t.Number()),
	}
}

// defaultHealthPath gives an HTTP health check the path that OCI demands.
func defaultHealthPath(c *t.Ctx) {
	if strings.HasPrefix(c.Text(healthCheck+"protocol"), "HTTP") && c.Get(healthCheck+"url_path") == nil {
		c.Set(healthCheck+"url_path", "/")
	}
}

// serverLookup is how one kind of backend names a server that is not given by its address.
type serverLookup struct {
	path string
	find func(c *t.Ctx, compartment, name string) (any, error)
}

// addressOfServer takes an instance's private address.
func addressOfServer() serverLookup {
	return serverLookup{"ip_address", func(c *t.Ctx, compartment, name string) (any, error) {
		if len(instanceTarget().Candidates(c, cell.Unescape(name))) == 0 && c.StartsFolder() {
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
func (parent container) backends(link string, named serverLookup) *t.Part {
	column := t.Column{
		Header: "Backend ServerComp@ServerName:Port",
		Stage:  t.Linking,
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
		Noun:     "backend",
		Type:     parent.prefix + "backend",
		Link:     link,
		LinkAttr: "name",
		Inherit:  []string{parent.link},
		Packed:   ",",
		Columns:  []t.Column{column},
		Finish:   describeBackend,
	}
}

func (s serverLookup) read(c *t.Ctx, text string) error {
	compartment, name := cell.CutLast(withAtSign(text), "@")
	c.Set("ip_address", nil)
	c.Set("target_id", nil)
	_, notAnAddress := netip.ParseAddr(name)
	// Digits and dots alone are a mistyped address, which t.IP reports as one.
	meansAddress := notAnAddress == nil || strings.Trim(name, "0123456789.") == ""
	if meansAddress || s.path == "ip_address" && strings.HasPrefix(name, "${") {
		return c.Read("ip_address", t.IP(), name)
	}
	v, err := s.find(c, compartment, name)
	c.Set(s.path, v)
	return err
}

func describeBackend(c *t.Ctx) {
	_, name := cell.CutLast(serverOf(c, c.Node), "@")
	c.LabelFrom(c.Parent.Name(), strings.TrimPrefix(name, "${var."), c.Text("port"))
}

// namesBackend reports whether text is a backend's server, with or without its compartment and port.
func namesBackend(c *t.Ctx, text string, backend *t.Node) bool {
	_, given := cell.CutLast(text, "@")
	_, name := cell.CutLast(serverOf(c.Inside(","), backend), "@")
	given = strings.TrimSuffix(given, ":"+backend.Text("port"))
	server := backend.Follow("ip_address")
	if server != nil && given != "" && given == server.Text(vnic+"private_ip") {
		return true
	}
	return strings.EqualFold(given, name) || variableFor(cell.Unescape(given)+" ip") == name
}

func backupsColumn() t.Column {
	backends := func(c *t.Ctx) []*t.Node { return c.Linked("oci_load_balancer_backend", "backendset_name") }
	return t.Column{
		Header: backupsHeader,
		Stage:  t.Last,
		Format: t.Format{Syntax: "backends of this row, each with or without its port; several separated by `,`"},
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
				named := slices.DeleteFunc(backends(c), func(backend *t.Node) bool {
					return !namesBackend(c, entry, backend)
				})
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
			Header: header,
			Format: codec.Format,
			Get:    func(c *t.Ctx) string { return codec.Text(c, c.Get(block(c)+"."+attr)) },
			Set: func(c *t.Ctx, text string) error {
				if path := block(c) + "." + attr; c.Has(path) && (text != "" || !c.IsNew()) {
					return c.Read(path, codec, text)
				}
				if isSet(text) {
					c.Warn("this cell is not read for this kind of session", "change Cookie Session, or clear the cell")
				}
				return nil
			},
		}
	}
	kind := t.Column{
		Header: "Cookie Session(n|LB|Backend Server)",
		Format: kinds.Format,
		Get:    func(c *t.Ctx) string { return kinds.Text(c, block(c)) },
		Set: func(c *t.Ctx, text string) error {
			v, err := kinds.Value(c, cmp.Or(text, "n"), nil)
			from := block(c)
			if to, _ := v.(string); err == nil && to != from {
				kept := model.Object{"disable_fallback": c.Get(from+".disable_fallback") == true}
				kept = model.P("cookie_name").Set(kept, c.Get(from+".cookie_name"))
				c.Set(from, nil)
				if to != "none" {
					c.Set(to, kept)
				} else {
					c.Warn("Terraform leaves the session as it is in the tenancy", "turn it off in the console too")
				}
			}
			return err
		},
	}
	return []t.Column{
		kind,
		setting("Cookie Name", "cookie_name", t.Text()),
		setting("Disable Fallback(TRUE|FALSE)", "disable_fallback", t.Bool()),
		setting("Cookie Path", "path", t.Text()),
	}
}
