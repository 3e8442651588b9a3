data_size = 50 # GB

servers = {
  web-2 = { address = "10.0.1.22" }
  batch = {}
}
