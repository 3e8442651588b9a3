package risk

import (
	"regexp"
	"slices"
	"strings"
)

// grant is an Allow statement, in lower case.
type grant struct {
	// subjects are as "group admins" or "any-user".
	subjects                         []string
	verb, resource, place, condition string
}

var allow = regexp.MustCompile(`^allow (\S+) ?(.*?) to (\S+) (\S+) in (.+?)(?: where (.+))?$`)

// normal spells alike what OCI takes for the same statement.
func normal(statement string) string {
	return strings.ToLower(strings.Join(strings.Fields(statement), " "))
}

func parseGrant(statement string) (grant, bool) {
	parts := allow.FindStringSubmatch(normal(statement))
	if parts == nil {
		return grant{}, false
	}
	g := grant{verb: parts[3], resource: parts[4], place: parts[5], condition: parts[6]}
	for name := range strings.SplitSeq(parts[2], ",") {
		name = strings.Trim(strings.ReplaceAll(name, "'", ""), " ")
		g.subjects = append(g.subjects, strings.TrimSpace(parts[1]+" "+strings.TrimPrefix(name, "default/")))
	}
	return g, true
}

// covers reports whether g gives one subject all that another grant does.
func (g grant) covers(subject string, other grant) bool {
	verbs := []string{"inspect", "read", "use", "manage"}
	rank := slices.Index(verbs, other.verb)
	return slices.Contains(g.subjects, subject) &&
		(g.verb == other.verb || rank >= 0 && slices.Index(verbs, g.verb) > rank) &&
		(g.resource == other.resource || g.resource == "all-resources") &&
		(g.place == other.place || g.place == "tenancy") &&
		(g.condition == other.condition || g.condition == "")
}

// grantsMore finds the statements that give what the policy did not give before.
func grantsMore(e edit) (wider []string) {
	before := texts(e.before)
	for _, statement := range statementsNotIn(texts(e.after), before) {
		if !isDenial(statement) && !isCovered(statement, before) {
			wider = append(wider, statement)
		}
	}
	return wider
}

func deniesLess(e edit) []string {
	removed := statementsNotIn(texts(e.before), texts(e.after))
	return slices.DeleteFunc(removed, func(statement string) bool { return !isDenial(statement) })
}

func isDenial(statement string) bool { return strings.HasPrefix(normal(statement), "deny ") }

func statementsNotIn(statements, others []string) []string {
	return slices.DeleteFunc(statements, func(statement string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return normal(other) == normal(statement) })
	})
}

// isCovered is false for a statement that it cannot read, such as Admit or Endorse.
func isCovered(statement string, others []string) bool {
	g, ok := parseGrant(statement)
	if !ok {
		return false
	}
	for _, subject := range g.subjects {
		covered := slices.ContainsFunc(others, func(other string) bool {
			old, ok := parseGrant(other)
			return ok && old.covers(subject, g)
		})
		if !covered {
			return false
		}
	}
	return true
}

// linksToAdministrators finds the administrators' groups that an argument has come to name.
func linksToAdministrators(e edit) (groups []string) {
	for _, link := range e.added() {
		if name := e.around.nameOf(link); e.around.areAdministrators(name) {
			groups = append(groups, name)
		}
	}
	return groups
}

// ofAdministrators applies a check to an administrators' group only, and finds its name.
func ofAdministrators(inner check) check {
	return func(e edit) []string {
		if name := nameIn(e.resource); inner(e) != nil && e.around.areAdministrators(name) {
			return []string{name}
		}
		return nil
	}
}

// areAdministrators goes by a group's name, and by what the folder's policies let it do.
// Whoever manages policies, groups or users can give themselves the rest.
func (s *Surroundings) areAdministrators(group string) bool {
	group = strings.ToLower(group)
	if strings.Contains(group, "admin") {
		return true
	}
	named := func(subject string) bool {
		return strings.HasSuffix(subject, "group "+group) || strings.HasSuffix(subject, "/"+group)
	}
	powerful := []string{"all-resources", "policies", "groups", "users", "domains"}
	for _, policy := range s.byType["oci_identity_policy"] {
		for _, statement := range texts(valuesAt(policy.Config, "statements")) {
			g, _ := parseGrant(statement)
			if g.verb == "manage" && slices.Contains(powerful, g.resource) && slices.ContainsFunc(g.subjects, named) {
				return true
			}
		}
	}
	return false
}
