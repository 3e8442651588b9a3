package client

import "testing"

func TestChoose(t *testing.T) {
	profiles := parseProfiles("[DEFAULT]\ntenancy=ours\n[work]\n[mine]\n[other]\ntenancy=theirs\n")
	folder := func(auth, profile string) Remembered { return Remembered{Choice{auth, profile}, "ours"} }
	for name, test := range map[string]struct {
		flags       Choice
		folder      Remembered
		shell, want Choice
	}{
		"nothing said":            {want: Choice{"", "DEFAULT"}},
		"a first export":          {shell: Choice{"", "other"}, want: Choice{"", "other"}},
		"a typo is not passed by": {shell: Choice{"", "wrok"}, want: Choice{"", "wrok"}},
		"flags over variables": {
			flags: Choice{apiKey, "work"}, shell: Choice{securityToken, "mine"}, want: Choice{apiKey, "work"},
		},
		"another profile drops the folder's mode": {
			flags: Choice{"", "mine"}, folder: folder(securityToken, "work"), want: Choice{"", "mine"},
		},
		"the folder's choice over variables": {
			folder: folder(apiKey, "work"), shell: Choice{securityToken, "mine"}, want: Choice{apiKey, "work"},
		},
		"a colleague lacks the folder's profile": {
			folder: folder(securityToken, "hers"), shell: Choice{"", "mine"}, want: Choice{"", "mine"},
		},
		"variables over the folder's default": {
			folder: folder(apiKey, "DEFAULT"), shell: Choice{"", "mine"}, want: Choice{"", "mine"},
		},
		"a principal over the folder's default": {
			folder: folder(apiKey, "DEFAULT"), shell: Choice{Auth: instancePrincipal},
			want: Choice{instancePrincipal, "DEFAULT"},
		},
		"a variable for another tenancy": {
			folder: folder(apiKey, "DEFAULT"), shell: Choice{"", "other"}, want: Choice{apiKey, "DEFAULT"},
		},
		"Cloud Shell names its own profile": {
			folder: folder(cloudShell, ""), shell: Choice{"instance_obo_user", "mine"},
			want: Choice{cloudShell, "mine"},
		},
	} {
		if got := choose(test.flags, test.folder, test.shell, profiles); got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
