package topology

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

// explain follows the edges out from the cluster's first spec, and records why each site is a part of it.
func (c *Cluster) explain(start *node) {
	c.way = map[*node]*edge{start: nil}
	told := map[string]bool{"": true}
	for queue := []*node{start}; len(queue) > 0; queue = queue[1:] {
		for _, e := range queue[0].joined {
			next := e.other(queue[0])
			if _, seen := c.way[next]; seen {
				continue
			}
			c.way[next], queue = e, append(queue, next)
			if e.reason == likeNames {
				c.guess = e.because
			}
			repeatsItsFile := e.reason == listed || e.reason == namesCluster || e.reason == deployedTo
			if !told[e.because.Message] && !repeatsItsFile {
				told[e.because.Message], c.Because = true, append(c.Because, e.because)
			}
		}
	}
}

// chainFrom returns why a site is a part of the cluster, and the grade of the weakest link.
func (c *Cluster) chainFrom(n *node) (chain []model.Related, weakest model.Grade) {
	weakest = model.Referenced
	for e := c.way[n]; e != nil; e = c.way[n] {
		if e.because.Message != "" && !slices.Contains(chain, e.because) {
			chain = append(chain, e.because)
		}
		n, weakest = e.other(n), min(weakest, e.reason.grade())
	}
	return chain, weakest
}
