ordex_library(base
  PUBLIC absl::status absl::statusor absl::flat_hash_map absl::flat_hash_set absl::time
         absl::cleanup fmt::fmt PkgConfig::xxhash PkgConfig::icu
         Threads::Threads
  PRIVATE Boost::headers OpenSSL::SSL PkgConfig::rocksdb simdjson::simdjson spdlog::spdlog
          ZLIB::ZLIB)
target_compile_definitions(ordex_base PRIVATE BOOST_BEAST_USE_STD_STRING_VIEW)
