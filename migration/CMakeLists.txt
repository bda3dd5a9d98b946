ordex_library(migration PUBLIC ordex_cluster PRIVATE ZLIB::ZLIB)
