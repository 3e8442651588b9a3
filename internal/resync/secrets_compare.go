package resync

import (
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
)

// versions are the values that one secret has. Each is "" where there is none.
type versions struct {
	inFile, inState, inCloud string
	// recorded says that the secrets file has a digest of the value last agreed.
	recorded bool
	// fileAgreed and cloudAgreed say which side still has that value.
	fileAgreed, cloudAgreed bool
	// onlyExplanation says that the object has changed and nothing else in it has, so the secret must have.
	onlyExplanation bool
}

// secretStatus says how the secrets file's value compares with the cloud's.
type secretStatus int

const (
	inAgreement secretStatus = iota
	missing
	rotated // the cloud has changed
	edited  // the file has
	bothChanged
)

func (v versions) status() secretStatus {
	switch {
	case v.inFile == "":
		return missing
	case v.inFile == v.inCloud:
		return inAgreement
	case v.recorded && v.fileAgreed:
		return rotated
	case v.recorded && v.cloudAgreed:
		return edited
	case v.recorded:
		return bothChanged
	case v.inFile == v.inState:
		return rotated
	case v.inState != "" && v.inState != v.inCloud:
		return bothChanged
	case v.onlyExplanation:
		return rotated
	}
	return edited
}

const (
	noteBothChanged = "both " + hclgen.SecretsFile + " and the cloud have a new value"
	noteUnreturned  = "edited in " + hclgen.SecretsFile + ", which only counts when the resource is created, " +
		"and OCI does not return it: set it in the console too, then run `tfsync sync --prefer local`"
	noteEdited = "edited in " + hclgen.SecretsFile + "; to take the cloud's value instead, " +
		"delete the entry and run `tfsync sync`"
)

func (s *secretPass) compareAll() {
	paths := secret.Paths(s.code.Config)
	if len(paths) > 0 {
		s.stored = s.storedConfig(s.m)
	}
	for _, at := range paths {
		_, stored := s.counterpart(s.stored, at)
		c := comparison{secretPass: s, at: at, versions: versions{inState: s.textOf(stored)}}
		c.written, _ = at.Get(s.code.Config).(model.Secret)
		c.inFile = c.written.Value
		if s.read {
			c.there, c.actual = s.counterpart(s.cloud.Config, at)
			c.inCloud = s.textOf(c.actual)
		}
		if own, isOwn := s.Code.OwnSecret(s.m.addr, at); isOwn {
			c.compareOwn(own)
		} else {
			c.compareStored()
		}
	}
}

// comparison is about the secret at one path of the code.
type comparison struct {
	*secretPass
	versions
	at      model.Path
	written model.Secret
	// there and actual are its place and value in the cloud, if that was read and has it.
	there  model.Path
	actual any
}

// compareStored deals with a secret of the secrets file.
func (c *comparison) compareStored() {
	if c.written.Name == "" {
		// It is only now leaving the code, which agreed with the lock file.
		if model.IsSecret(c.actual) && c.inCloud != "" {
			c.store(c.inCloud)
		}
		return
	}
	c.fileAgreed, c.recorded = c.Code.Agreed(c.written.Name, c.inFile)
	if c.inCloud == "" {
		c.compareUnread()
		return
	}
	c.cloudAgreed, _ = c.Code.Agreed(c.written.Name, c.inCloud)
	was, hidden := c.inBase(c.at)
	c.onlyExplanation = hidden && !c.recorded && c.changedInNothingElse()
	if hidden && !model.IsSecret(c.actual) && c.makeOrdinary() {
		return
	}
	if hidden {
		c.ignoreInCloud()
	}
	c.hideInCloud()
	if was != nil && !model.IsSecret(was) {
		c.reportSecret(merge.Changed, c.at, noteMadeSecret)
	}
	c.settle(c.status())
}

// settle edits the code's value and reports the finding that a status calls for.
func (c *comparison) settle(status secretStatus) {
	name := c.written.Name
	value := c.inCloud
	if status == rotated || status != bothChanged && c.inState != "" && c.inState != value {
		c.reportSecret(merge.Changed, c.at, "")
	}
	switch {
	case status == missing:
		c.restore(value)
	case status == rotated:
		c.store(value)
	case status == bothChanged && c.opts.Prefer == merge.Theirs:
		c.store(value)
		c.reportSecret(merge.Changed, c.at, "")
	case status == bothChanged && c.opts.Prefer == merge.Neither:
		c.secrets.disputed[name] = true
		c.reportSecret(merge.Conflict, c.at, noteBothChanged)
	case status != inAgreement:
		c.secrets.agreed[name] = value
		c.reportSecret(merge.Pending, c.at, noteEdited)
	}
}

// compareUnread deals with a secret of which the cloud has said nothing in this run.
func (c *comparison) compareUnread() {
	changed := c.recorded && !c.fileAgreed || !c.recorded && c.inState != "" && c.inState != c.inFile
	switch {
	case c.inFile == "":
		// A secret that the cloud has lost leaves the code, so there is nothing to restore.
		if c.inState != "" && (!c.read || c.actual != nil) {
			c.restore(c.inState)
		}
	case !changed || c.opts.Prefer == merge.Ours:
	case c.read && c.code.Ignores(c.at) && secret.IsExpected(c.block, c.code.Config, c.at):
		c.secrets.disputed[c.written.Name] = true
		c.reportSecret(merge.Pending, c.at, noteUnreturned)
	case c.read && !c.code.Ignores(c.at) && c.inState != "" && c.inState != c.inFile:
		c.secrets.disputed[c.written.Name] = true
		c.reportSecret(merge.Pending, c.at, noteEdited)
	case !c.read:
		c.secrets.disputed[c.written.Name] = true
	}
}

func (c *comparison) store(value string) {
	c.code.Config = c.at.Set(c.code.Config, model.Secret{Name: c.written.Name, Value: value})
}

func (c *comparison) restore(value string) {
	c.secrets.missing = append(c.secrets.missing, c.written.Name)
	if c.Code.UsesSecretsFile() {
		c.store(value)
	}
	if !c.code.Ignores(c.at) {
		c.reportSecret(merge.Changed, c.at, "missing from "+hclgen.SecretsFile+", so a plan would remove it")
	}
}

// makeOrdinary brings into the code a value that tfsync hid and that is no secret now.
// An edit of the secrets file goes with it, unless that is a secret.
func (c *comparison) makeOrdinary() bool {
	value := c.actual
	if status := c.status(); status == edited || status == bothChanged {
		if secret.Judge(c.block, c.code.Config, c.at) != secret.Public {
			return false
		}
		value = c.inFile
	}
	c.code.Config = c.at.Set(c.code.Config, value)
	c.report(merge.Changed, merge.Attribute{Path: c.at, Old: model.Secret{}, New: c.actual}, noteOrdinary)
	return true
}

// hideInCloud keeps out of the lock file a harmless value that the code keeps secret.
func (c *comparison) hideInCloud() {
	if c.isHarmlessInCloud() {
		c.cloud.Config = c.there.Set(c.cloud.Config, model.Secret{Value: c.inCloud})
	}
}

// ignoreInCloud keeps the entry of ignore_changes that such a value has had.
func (c *comparison) ignoreInCloud() {
	if c.isHarmlessInCloud() {
		c.cloud.Ignore = withIgnore(c.cloud, secret.Ignore(c.block, c.there, model.Secret{Value: c.inCloud}))
	}
}

func (c *comparison) isHarmlessInCloud() bool { return c.actual != nil && !model.IsSecret(c.actual) }

// changedInNothingElse is the evidence for a secrets file that has no digests.
func (c *comparison) changedInNothingElse() bool {
	object := c.lives[c.m.addr].Object
	if object.ID != c.m.entry.ID {
		return true
	}
	changed := c.m.entry.Fingerprint != "" && c.m.entry.Fingerprint != object.Fingerprint
	return changed && len(merge.Diff(c.block, c.m.base.Config, c.cloud.Config)) == 0
}

// compareOwn deals with a secret that the user's own code gives.
func (c *comparison) compareOwn(own hclgen.OwnSecret) {
	actual := c.inCloud
	wanted := cmp.Or(own.Value, c.inState)
	if !c.read && c.m.presence == present {
		actual = c.inState
	}
	_, hidden := c.inBase(c.at)
	usersIgnore := slices.ContainsFunc(c.code.Ignore, func(i model.Ignore) bool {
		return i.IsUsers() && c.at.HasPrefix(i.Path)
	})
	cloudChanged := actual != "" && c.inState != "" && c.inState != actual
	cloudWins := wanted == c.inState || wanted != actual && c.opts.Prefer == merge.Theirs
	if cloudChanged && cloudWins && own.Literal && !usersIgnore {
		c.replaceLiteral()
		return
	}
	c.hideInCloud()
	if own.Literal && c.there != nil {
		c.inClear = append(c.inClear, c.there)
	}
	if own.Literal && c.there != nil && hidden && secret.IgnoredAt(c.code, c.at) {
		c.reportSecret(merge.Changed, c.at, noteMadePublic)
	} else if cloudChanged {
		c.reportSecret(merge.Changed, c.at, "")
	}
	// An expression of unknown value is taken to give what state holds.
	if actual != "" && wanted != "" && wanted != actual && !usersIgnore && (own.Value != "" || !c.code.Ignores(c.at)) {
		c.reportSecret(merge.Pending, c.at, "")
	}
}

// replaceLiteral follows the cloud from a credential that the user spelled out to its successor.
func (c *comparison) replaceLiteral() {
	if model.IsSecret(c.actual) {
		c.hide(c.at, c.inCloud)
		c.reportSecret(merge.Changed, c.at, noteHiddenNow)
		return
	}
	c.code.Config = c.at.Set(c.code.Config, c.actual)
	c.reportSecret(merge.Changed, c.at, "")
}
