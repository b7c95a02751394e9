# The notes application, as its team wrote it.

terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 5.0"
    }
  }
}

provider "aws" {
  region = "ap-northeast-1"

  default_tags {
    tags = {
      Project = "notes"
      Owner   = "platform"
    }
  }
}

data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "../network/outputs.json" }
}

locals {
  name = "notes"
  tags = { Stage = "prod" }

  gateway_days = 14 # agreed with support
  batch_days   = 5
  mail_days    = 3

  jobs = {
    import  = { days = 7 }
    export  = { days = 7 } // customers ask about these
    cleanup = { days = 1 }
  }
}
