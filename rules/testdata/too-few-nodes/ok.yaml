apiVersion: apps/v1
kind: StatefulSet
metadata: {name: exact}
spec:
  replicas: 3
  template:
    metadata: {labels: {app: exact}}
    spec:
      containers: [{name: app}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: exact}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: others}
spec:
  replicas: 9
  template:
    metadata: {labels: {app: others}}
    spec:
      containers: [{name: app}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {tier: front}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: elsewhere}
spec:
  replicas: 9
  template:
    metadata: {labels: {app: elsewhere}}
    spec:
      containers: [{name: app}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: elsewhere}}, namespaces: [other]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: tenants}
spec:
  replicas: 9
  template:
    metadata: {labels: {app: tenants}}
    spec:
      containers: [{name: app}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: tenants}}, mismatchLabelKeys: [app]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: unlabelled}
spec:
  replicas: 9
  template:
    metadata: {labels: {app: unlabelled}}
    spec:
      containers: [{name: app}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: example.com/rack, labelSelector: {matchLabels: {app: unlabelled}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: honors}
spec:
  replicas: 9
  template:
    metadata: {labels: {app: honors}}
    spec:
      containers: [{name: app}]
      topologySpreadConstraints:
        - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: honors}}, nodeTaintsPolicy: Honor}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: scaled}
spec:
  replicas: 9
  template:
    metadata: {labels: {app: scaled}}
    spec:
      containers: [{name: app}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: scaled}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: scaled}
spec:
  scaleTargetRef: {kind: Deployment, name: scaled}
  minReplicas: 2
  maxReplicas: 20
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: events}
spec:
  replicas: 9
  template:
    metadata: {labels: {app: events}}
    spec:
      containers: [{name: app}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: events}}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: events}
spec: {scaleTargetRef: {name: events}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: grows}
spec:
  replicas: 9
  template:
    metadata: {labels: {app: grows}}
    spec:
      containers: [{name: app}]
      nodeSelector: {karpenter.sh/nodepool: spot}
      tolerations: [{key: spot, operator: Exists}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: grows}}}
---
apiVersion: v1
kind: Node
metadata: {name: n1, uid: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: a}}
---
apiVersion: v1
kind: Node
metadata: {name: n2, uid: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: a}}
---
apiVersion: v1
kind: Node
metadata: {name: n3, uid: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: b}}
---
apiVersion: v1
kind: Node
metadata: {name: n4, uid: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: c}}
spec: {taints: [{key: dedicated, value: db, effect: NoSchedule}]}
---
apiVersion: v1
kind: Node
metadata: {name: n5, uid: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: c, karpenter.sh/nodepool: spot}}
spec: {taints: [{key: spot, effect: NoSchedule}]}
