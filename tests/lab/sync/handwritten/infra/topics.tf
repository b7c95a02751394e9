resource "aws_sns_topic" "alerts" {
  name = "${local.name}-alerts"

  tags = merge(local.tags, {
    Name = "alerts"
  })
}

resource "aws_sns_topic" "pager" {
  name = "${local.name}-pager"

  tags = {
    Name      = "pager"
    Temporary = "yes"
  }
}

resource "aws_sns_topic" "exports" {
  name = "${local.name}-exports"

  tags = {
    Name = "exports"
  }
}

# Nobody reads this any more.
resource "aws_sns_topic" "legacy" {
  name = "${local.name}-legacy"
}

resource "aws_sns_topic" "lane" {
  count = 3

  name = "${local.name}-lane-${count.index}"
}
