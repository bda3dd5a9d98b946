#include <array>

#include "proxy/admin/admin_routes.h"

// The files that the build makes of console/.
namespace ordex {
namespace {

constexpr unsigned char kPage[] = {
#embed "console/index.html"
};
constexpr unsigned char kScript[] = {
#embed "console/console.js"
};
constexpr unsigned char kStyle[] = {
#embed "console/console.css"
};

// The page holds a key, so it may load and call nothing but this server, and not be framed.
constexpr const char* kPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

HttpResponse FileResponse(std::span<const unsigned char> file, std::string_view type) {
  HttpResponse response;
  response.headers = {{"Content-Type", fmt::format("text/{}; charset=utf-8", type)},
                      {"Content-Security-Policy", kPolicy},
                      {"X-Content-Type-Options", "nosniff"},
                      {"Referrer-Policy", "no-referrer"},
                      {"Cache-Control", "no-cache"}};
  response.body.assign(file.begin(), file.end());
  return response;
}

Reply ShowPage(const Call& /*call*/) { co_return FileResponse(kPage, "html"); }

Reply ShowScript(const Call& /*call*/) { co_return FileResponse(kScript, "javascript"); }

Reply ShowStyle(const Call& /*call*/) { co_return FileResponse(kStyle, "css"); }

constexpr std::array kRoutes = {
    Route{"GET", "/console", Access::kOpen, ShowPage, "*", 0},
    Route{"GET", "/console/console.js", Access::kOpen, ShowScript, "*", 0},
    Route{"GET", "/console/console.css", Access::kOpen, ShowStyle, "*", 0},
};

}  // namespace

std::span<const Route> ConsoleRoutes() { return kRoutes; }

}  // namespace ordex
