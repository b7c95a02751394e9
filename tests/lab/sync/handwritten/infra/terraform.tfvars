# Production.
worker_memory = 128 # the smallest
shard_days    = [7, 7, 7]
web_ports     = [80, 443]
debug_days    = 3
