resource "oci_load_balancer_load_balancer" "app_shop" {
  display_name                 = "shop"
  compartment_id               = oci_identity_compartment.root_app.id
  shape                        = "flexible"
  ip_mode                      = "IPV4"
  is_delete_protection_enabled = false
  is_private                   = true
  is_request_id_enabled        = true
  request_id_header            = "X-Request-Id"
  subnet_ids                   = [oci_core_subnet.app_web.id]

  shape_details {
    maximum_bandwidth_in_mbps = 100
    minimum_bandwidth_in_mbps = 10
  }
}

resource "oci_load_balancer_backend_set" "app_web" {
  name             = "web"
  load_balancer_id = oci_load_balancer_load_balancer.app_shop.id
  policy           = "ROUND_ROBIN"

  health_checker {
    protocol            = "HTTP"
    interval_ms         = 10000
    is_force_plain_text = false
    port                = 0
    retries             = 3
    return_code         = 200
    timeout_in_millis   = 3000
    url_path            = "/health"
  }
}

resource "oci_load_balancer_backend" "app_web_10_0_1_2_8080" {
  load_balancer_id = oci_load_balancer_load_balancer.app_shop.id
  backendset_name  = oci_load_balancer_backend_set.app_web.name
  backup           = false
  drain            = false
  ip_address       = "10.0.1.2"
  offline          = false
  port             = 8080
  weight           = 1
}

resource "oci_load_balancer_listener" "app_http" {
  name                     = "http"
  protocol                 = "HTTP"
  load_balancer_id         = oci_load_balancer_load_balancer.app_shop.id
  default_backend_set_name = oci_load_balancer_backend_set.app_web.name
  port                     = 80

  connection_configuration {
    idle_timeout_in_seconds = "60"
  }
}
