#!/bin/bash

terraform init

# Made-up objects
terraform import "module.listeners[\"door_plain\"].oci_load_balancer_listener.listener" loadBalancers/ocid1.loadbalancer.oc1.ap-sydney-1.aaaamadeupdoor/listeners/plain
terraform import "module.backends[\"door_ovens_c172-21-1-11-8443\"].oci_load_balancer_backend.backend" loadBalancers/ocid1.loadbalancer.oc1.ap-sydney-1.aaaamadeupdoor/backendSets/ovens/backends/172.21.1.11:8443

terraform plan