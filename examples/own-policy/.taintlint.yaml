policyPaths: [policy]
