policies = {
  operators = {
    name               = "operators"
    policy_description = "Day-to-day work"
    policy_statements = [
      "Allow group Operators to read all-resources in compartment shop",
    ]
  },
}
