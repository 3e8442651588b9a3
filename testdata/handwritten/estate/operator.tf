module "operator" {
  source = "./modules/server"

  name        = "operator"
  compartment = local.compartment
  subnet      = var.ids["web"]
}

resource "null_resource" "tools" {
  triggers = { version = "1" }

  provisioner "local-exec" {
    command = "echo ${module.operator.ip}"
  }
}

resource "terraform_data" "agent" {
  input = module.operator.ip

  provisioner "local-exec" {
    command = "echo ${self.input}"
  }
}

resource "terraform_data" "follows" {
  triggers_replace = [module.operator.id]

  provisioner "local-exec" {
    command = "echo ${module.operator.ip}"
  }
}
