package deploy

import "github.com/taintlint/taintlint/lint/internal/render"

// IsCertain reports whether a deployer reaches its tool as it is read here: nothing on its way is in doubt, and it
// comes from no chart that was rendered with its defaults for want of a release.
func (s *Step) IsCertain(deployer render.Object) bool {
	for edge := s.edge; edge != nil; edge = edge.Parent {
		if len(edge.Route.Doubts) > 0 || edge.IsLoneChart() {
			return false
		}
	}
	return !deployer.Template && len(deployer.Doubts) == 0
}
