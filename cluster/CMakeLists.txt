ordex_library(cluster PUBLIC ordex_index)
