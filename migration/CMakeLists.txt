ordex_library(migration PUBLIC ordex_cluster
  PRIVATE ZLIB::ZLIB ${LIBCSV} PkgConfig::kafka PkgConfig::toml protobuf::libprotobuf)
