package risk

import (
	"slices"
	"strconv"
)

// These checks apply to the values of any service.

func found(yes bool) []string {
	if yes {
		return []string{""}
	}
	return nil
}

func deleted(e edit) []string { return found(e.deleted) }

// onEdit skips a check for a new resource, for which the value is the usual one.
func onEdit(inner check) check {
	return func(e edit) []string {
		if e.created {
			return nil
		}
		return inner(e)
	}
}

func becomes(value string) check {
	return func(e edit) []string {
		return found(slices.Contains(texts(e.after), value) && !slices.Contains(texts(e.before), value))
	}
}

func ceases(value string) check {
	return func(e edit) []string {
		return found(!e.deleted && slices.Contains(texts(e.before), value) && !slices.Contains(texts(e.after), value))
	}
}

// rises takes values from the mildest to the worst. Any other is milder still.
func rises(scale ...string) check {
	rank := func(values []any) int {
		return slices.IndexFunc(scale, func(step string) bool { return slices.Contains(texts(values), step) })
	}
	return func(e edit) []string { return found(rank(e.after) > rank(e.before)) }
}

func gains(e edit) []string { return found(len(e.added()) > 0) }

func (e edit) added() []any {
	before := texts(e.before)
	return slices.DeleteFunc(slices.Clone(e.after), func(v any) bool { return slices.Contains(before, text(v)) })
}

func emptied(e edit) []string { return found(!e.deleted && len(e.before) > 0 && len(e.after) == 0) }

func fewer(e edit) []string { return found(!e.deleted && len(e.after) < len(e.before)) }

// shrinks finds a number that has fallen: "7 instead of 30".
func shrinks(e edit) []string {
	if len(e.before) != 1 || len(e.after) != 1 {
		return nil
	}
	before, _ := strconv.Atoi(text(e.before[0]))
	after, err := strconv.Atoi(text(e.after[0]))
	if err != nil || after >= before {
		return nil
	}
	return []string{strconv.Itoa(after) + " instead of " + strconv.Itoa(before)}
}
