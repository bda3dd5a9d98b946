ordex_library(index
  PUBLIC ordex_base absl::inlined_vector protobuf::libprotobuf-lite
  PRIVATE Boost::headers PkgConfig::highway PkgConfig::lucene PkgConfig::re2 PkgConfig::zstd)
