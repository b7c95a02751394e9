# A heading.

terraform {
  required_version = ">= 1.5"

  required_providers {
    aws = {
      source = "hashicorp/aws"
    }
  }
}

provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}

provider "aws" {
  alias                       = "west"
  region                      = "us-west-2"
  skip_credentials_validation = true
  skip_requesting_account_id  = true

  default_tags {
    tags = { "//" = "$${kept}" }
  }
}

variable "ports" {
  type    = map(object({ port = number }))
  default = { "$${web}" = { port = 443 }, ssh = { port = 22 } }
}

import {
  to = terraform_data.kept["$${a}"]
  id = "$${id}"
}

moved {
  from = terraform_data.oldest
  to   = terraform_data.older
}

moved {
  from = terraform_data.older
  to   = terraform_data.kept
}

resource "terraform_data" "kept" {
  for_each = toset(["$${a}"])

  input = jsonencode({
    Quoted = "a \"b\" ${each.key}"
    List   = [1, 2]
  })
}

# A remark.
resource "aws_security_group" "mixed" {
  provider = aws.west
  name     = "mixed"

  egress {
    from_port = 0
    to_port   = 0
    protocol  = "-1"
    self      = true
  }

  ingress {
    from_port   = 80
    to_port     = 80
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/8"]
  }

  dynamic "ingress" {
    for_each = var.ports

    content {
      description = length(ingress.key) == 3 ? "short" : "long"
      from_port   = ingress.value.port
      to_port     = ingress.value.port
      protocol    = "tcp"
    }
  }

  # Why it waits.
  depends_on = [terraform_data.kept]

  lifecycle {
    prevent_destroy = true

    ignore_changes = [
      # One reason.
      description,
      # Another.
      tags["a b"],
    ]
  }
}

resource "aws_security_group" "optional" {
  for_each = {
    none = []
    some = [{ port = 25 }]
  }

  name = each.key

  dynamic "ingress" {
    for_each = each.value

    content {
      from_port = ingress.value.port
      to_port   = ingress.value.port
      protocol  = "tcp"
    }
  }
}

resource "aws_launch_template" "ordered" {
  name = "ordered"

  block_device_mappings {
    device_name = "first"
  }

  dynamic "block_device_mappings" {
    for_each = var.ports

    content {
      device_name = block_device_mappings.key
    }
  }

  block_device_mappings {
    device_name = "last"

    ebs {
      volume_size = 8
    }
  }
}
