#pragma once

#include <string>

#include "node/field_ledger.h"

namespace ordex {

// Writes `order` with the values that `ledger` has just recorded. Other members keep their place
// and their text. An object that this leaves empty is dropped, as it would never have been made if
// the events had come the other way round.
void MergeRecordedValues(const Json& order, const FieldLedger& ledger, std::string& out);

}  // namespace ordex
