package export

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// Long-tail types have no entry that lists their links by name, so two common ones go by the argument's name.

var (
	bucketArgument = regexp.MustCompile(`(^|[._])bucket(_name)?$`)
	imageArgument  = regexp.MustCompile(`(^|\.)image(_url)?$`)
	// imageURL captures the registry's host, the namespace, the repository, and the tag or digest.
	imageURL = regexp.MustCompile(`^([\w.-]*\bocir\b[\w.-]*)/([^/]+)/([^:@]+)(.*)$`)
)

const repositoryType = "oci_artifacts_container_repository"

// repository is a container repository of the folder.
type repository struct {
	address         model.Address
	namespace, name string
	// regionNames are those that the registry's host may have: the full one, and the one in the OCID.
	regionNames []string
}

func repositoryOf(r *model.Resource, state model.Object) repository {
	regionNames := []string{r.Region}
	if parts := strings.Split(r.ID, "."); len(parts) > 3 {
		regionNames = append(regionNames, parts[3])
	}
	return repository{r.Address, model.Text(state, "namespace"), model.Text(state, "display_name"), regionNames}
}

// linkUsualName links the name of a bucket, or the repository in the URL of an image.
func (k *linker) linkUsualName(l *Live, at model.Path, text string) (link any, found bool) {
	switch {
	case !l.Object.Type.LongTail:
		return nil, false
	case imageArgument.MatchString(at.Pattern()):
		return k.linkImageURL(text)
	case bucketArgument.MatchString(at.Pattern()):
		siblings, _ := at[:len(at)-1].Get(l.Config).(model.Object)
		return k.linkName(l, at, "n/{"+namespaceArgument(siblings)+"}/b/{}", text)
	}
	return nil, false
}

// namespaceArgument names the argument beside a bucket's name that says which tenancy has the bucket.
func namespaceArgument(siblings model.Object) string {
	for _, name := range []string{"os_namespace", "object_storage_namespace", "namespace_name"} {
		if siblings[name] != nil {
			return name
		}
	}
	return "namespace"
}

func (k *linker) linkImageURL(url string) (link any, found bool) {
	parts := imageURL.FindStringSubmatch(url)
	if parts == nil {
		return nil, false
	}
	host := parts[1]
	namespace := parts[2]
	name := parts[3]
	tag := parts[4]
	isInHost := func(region string) bool { return slices.Contains(strings.Split(host, "."), region) }
	for _, repo := range k.repositories {
		if repo.namespace == namespace && repo.name == name && slices.ContainsFunc(repo.regionNames, isInHost) {
			ref := model.Ref{To: repo.address, Attr: "display_name"}
			k.values[ref] = name
			return model.Join(host+"/"+namespace+"/", ref, tag), true
		}
	}
	return nil, false
}
