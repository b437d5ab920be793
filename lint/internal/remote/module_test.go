package remote

import "testing"

func TestModuleRef(t *testing.T) {
	type place struct {
		kind                  RefKind
		url, revision, folder string
	}
	const public = "https://registry.terraform.io/acme/eks/aws"
	for source, want := range map[string]place{
		"acme/eks/aws":                                {ModuleRegistry, public, "~> 1.0", ""},
		"tf.example.com/acme/eks/aws//a":              {ModuleRegistry, "https://tf.example.com/acme/eks/aws", "~> 1.0", "a"},
		"tfr:///acme/eks/aws//.?version=2.1.0":        {ModuleRegistry, public, "2.1.0", "."},
		"github.com/acme/fleet//modules/a?ref=v1":     {Git, "https://github.com/acme/fleet.git", "v1", "modules/a"},
		"github.com/acme/fleet.git/modules/a":         {Git, "https://github.com/acme/fleet.git", "", "modules/a"},
		"git@example.com:acme/fleet.git//a/?sshkey=x": {Git, "git@example.com:acme/fleet.git", "", "a"},
		"git::ssh://git@example.com/a/b//c?ref=main":  {Git, "ssh://git@example.com/a/b", "main", "c"},
		"https://example.com/m//a?archive=zip&sig=1":  {Archive, "https://example.com/m?sig=1", "", "a"},
		"s3::https://example.com/bucket/m.zip":        {0, "https://example.com/bucket/m.zip", "", ""},
	} {
		ref, folder := ModuleRef(source, "~> 1.0")
		if got := (place{ref.Kind, ref.URL.WithSecrets(), ref.Revision, folder}); got != want {
			t.Errorf("%s: got %v, want %v", source, got, want)
		}
	}
}
