package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// errDied marks a call that ended because the process did.
var errDied = errors.New("the provider process died")

// ErrPanic marks a call that the provider answered with a panic, when it had the process to itself.
var ErrPanic = errors.New("panic")

// process is one running, configured provider.
type process struct {
	plugin  *plugin.Client
	conn    *grpc.ClientConn
	dir     string
	crash   *crashLog
	schemas Schemas
}

func start(ctx context.Context, c Config) (_ *process, err error) {
	dir, err := os.MkdirTemp("", "tfsync-provider-")
	if err != nil {
		return nil, err
	}
	p := &process{dir: dir, crash: &crashLog{}}
	defer func() {
		if err != nil {
			p.stop()
			err = fmt.Errorf("starting the OCI provider: %w", err)
		}
	}()
	cmd, err := command(c, p.dir)
	if err != nil {
		return nil, err
	}
	p.plugin = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			ProtocolVersion:  5,
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		Plugins:          plugin.PluginSet{},
		Cmd:              cmd,
		SkipHostEnv:      true,
		AutoMTLS:         true,
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Logger:           hclog.NewNullLogger(),
		Stderr:           p.crash,
		GRPCDialOptions:  []grpc.DialOption{grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32))},
	})
	client, err := p.plugin.Client()
	if err != nil {
		return nil, err
	}
	grpcClient, ok := client.(*plugin.GRPCClient)
	if !ok {
		return nil, errors.New("it does not speak gRPC")
	}
	p.conn = grpcClient.Conn
	return p, p.configure(ctx, c)
}

// command prepares the provider's command, and writes the file that it needs into a scratch folder.
func command(c Config, scratch string) (*exec.Cmd, error) {
	cmd := exec.Command(c.Binary)
	cmd.SysProcAttr = dieWithParent()
	// Later entries win, so users can still set their own time limit and GOGC.
	// Without a limit, a call that hangs would hold its resource for ever.
	cmd.Env = slices.Concat([]string{"HTTP_REQUEST_TIMEOUT=60s", "GOGC=400"}, c.Env)
	// Unless told otherwise, the provider formats trace logs that nobody reads.
	for _, logger := range []string{"SDK", "SDK_PROTO", "SDK_HELPER_SCHEMA", "SDK_MUX", "SDK_FRAMEWORK"} {
		cmd.Env = append(cmd.Env, "TF_LOG_"+logger+"=off")
	}
	if len(c.Services) == 0 {
		return cmd, nil
	}
	// Resources of many services read their work requests through this one.
	services := append([]string{"workrequests"}, c.Services...)
	content, err := json.Marshal(map[string][]string{"services": services})
	if err != nil {
		return nil, err
	}
	file := filepath.Join(scratch, "services.json")
	cmd.Env = append(cmd.Env, "OCI_DEVELOPER_TOOL_CONFIGURATION_FILE_PATH="+file)
	return cmd, os.WriteFile(file, content, 0o600)
}

func (p *process) configure(ctx context.Context, c Config) error {
	reply, err := p.call(ctx, "GetSchema", nil)
	if err != nil {
		return err
	}
	p.schemas = Schemas{
		resources:   lazySchemas(reply, "resource_schemas"),
		dataSources: lazySchemas(reply, "data_source_schemas"),
	}
	if c.Settings == nil {
		return nil
	}
	settings := encode(blockOf(reply.child("provider")), c.Settings)
	_, err = p.call(ctx, "Configure", fields{"config": settings})
	return err
}

// call makes one RPC. Diagnostics of error severity come back as a Diagnostics.
func (p *process) call(ctx context.Context, method string, args fields) (message, error) {
	// The messages of every other method have its name.
	messages := method
	if method == "GetSchema" {
		messages = "GetProviderSchema"
	}
	request := newMessage(messages+".Request", args)
	reply := newMessage(messages+".Response", nil)
	err := p.conn.Invoke(ctx, "/tfplugin5.Provider/"+method, request.Interface(), reply.Interface())
	switch {
	case err == nil:
		return reply, diagnosticsOf(reply)
	case ctx.Err() != nil:
		return reply, context.Cause(ctx)
	case status.Code(err) == codes.Unavailable || status.Code(err) == codes.Canceled:
		return reply, errDied
	}
	return reply, err
}

// stop kills the process outright: it only ever reads, and a polite stop would
// wait for retries that can take minutes.
func (p *process) stop() {
	if p.plugin != nil {
		if at := p.plugin.ReattachConfig(); at != nil {
			if child, err := os.FindProcess(at.Pid); err == nil {
				_ = child.Kill()
			}
			if at.Addr.Network() == "unix" {
				_ = os.Remove(at.Addr.String())
			}
		}
		p.plugin.Kill()
	}
	_ = os.RemoveAll(p.dir)
}

// crashLog keeps the line that says why the process crashed. The rest of its
// log may hold secrets.
type crashLog struct {
	mu   sync.Mutex
	line string
}

// Write gets one line at a time from go-plugin.
func (l *crashLog) Write(line []byte) (int, error) {
	head := string(line[:min(len(line), 200)])
	if strings.HasPrefix(head, "panic: ") || strings.HasPrefix(head, "fatal error: ") {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.line = head
	}
	return len(line), nil
}

// explain adds the cause of the crash to an error, if the log gave one.
func (l *crashLog) explain(err error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.line == "" {
		return err
	}
	if cause, panicked := strings.CutPrefix(l.line, "panic: "); panicked {
		return fmt.Errorf("%w (%w: %s)", err, ErrPanic, cause)
	}
	return fmt.Errorf("%w (%s)", err, l.line)
}
