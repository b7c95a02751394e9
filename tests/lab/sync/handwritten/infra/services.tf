module "api" {
  source = "./modules/service"

  name = "api"
  days = 30
}

module "web" {
  source = "./modules/service"

  name = "web"
  days = 30 # as the API
}

module "search" {
  source = "./modules/service"

  name = "search"
  days = 30
}

module "archive" {
  source = "git::LIBRARY?ref=v1"

  name = "/${local.name}/archive"
  days = 365
}
