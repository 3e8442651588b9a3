# Reviewed by the security team.
policies_configuration:
  supplied_policies:
    OPERATORS-POLICY:
      name: operators
      description: Day-to-day work
      statements:
        - Allow group Operators to read all-resources in compartment shop # no secrets there
