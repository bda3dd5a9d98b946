ordex_library(node PUBLIC ordex_cluster)
