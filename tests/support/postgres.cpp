#include "tests/support/postgres.h"

#include <libpq-fe.h>
#include <unistd.h>

#include <csignal>
#include <memory>

namespace ordex {

Postgres::Postgres() {
  const std::string home = folder_ / "";
  const auto as_user = [](std::vector<std::string> command) {
    command[0].insert(0, "/usr/lib/postgresql/15/bin/");
    // It will not run as root.
    if (geteuid() == 0)
      command.insert(command.begin(), {"setpriv", "--reuid=nobody", "--regid=nogroup",
                                       "--clear-groups", "--pdeathsig=QUIT"});
    return command;
  };
  if (geteuid() == 0) Process({"chown", "nobody", home}).Wait();
  Process setup(as_user({"initdb", "-D", folder_ / "data", "-U", "test", "-A", "trust", "-N", "-E",
                         "UTF8", "--locale=C.UTF-8"}));
  const int code = setup.Wait();
  Require(code == 0, setup.output());
  server_.emplace(as_user({"postgres", "-D", folder_ / "data", "-k", home, "-h", "", "-F", "-c",
                           "timezone=UTC", "-c", "jit=off"}));
  const std::string address = fmt::format("host={} user=test dbname=postgres", home);
  Require(Eventually([&] { return PQping(address.c_str()) == PQPING_OK; }), "PostgreSQL starts");
  connection_ = PQconnectdb(address.c_str());
}

Postgres::~Postgres() {
  PQfinish(connection_);
  if (!server_) return;
  server_->Signal(SIGQUIT);
  server_->Wait();
}

absl::StatusOr<Postgres::Rows> Postgres::Run(const std::string& sql) {
  const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQexec(connection_, sql.c_str()),
                                                             PQclear);
  if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR)
    return BadArgument("{}", PQerrorMessage(connection_));
  Rows rows(PQntuples(result.get()));
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < PQnfields(result.get()); ++column) {
      std::optional<std::string>& cell = rows[row].emplace_back();
      if (PQgetisnull(result.get(), row, column) == 0) cell = PQgetvalue(result.get(), row, column);
    }
  }
  return rows;
}

}  // namespace ordex
