ordex_library(proxy PUBLIC ordex_cluster)
