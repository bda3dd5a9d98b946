#pragma once

#include <array>

#include "tests/benchmarks/measure.h"

// The requests of the benchmarks. m0 is the largest merchant.
namespace ordex::bench {

inline constexpr Work kSmallPage{"A small merchant's page", "GET /v1/merchants/$small/orders"};
inline constexpr Work kLargePage{
    "The largest one's page, with tabs",
    "GET /v1/merchants/m0/orders?status=$status&created_to=$day&counts=status"};
inline constexpr Work kTitleWords{"`q` on the largest", "GET /v1/merchants/m0/orders?q=$word"};
inline constexpr Work kPhrase{
    "A Chinese phrase, the largest",
    R"(POST /orders/_search?routing=m0 {"query":{"match_phrase":{"items.title":"$phrase"}},"sort":{"created_at":"desc"}})"};
inline constexpr Work kSalesByDay{
    "Sales by day, the largest",
    R"(POST /orders/_search?routing=m0 {"size":0,"aggs":{"x":{"date_histogram":{"field":"created_at","calendar_interval":"day"},"aggs":{"y":{"sum":{"field":"amount"}}}}}})"};
inline constexpr Work kTopProducts{
    "Top products by sales, the largest",
    R"(POST /orders/_search?routing=m0 {"size":0,"aggs":{"x":{"terms":{"field":"items.sku_id","order":{"y":"desc"}},"aggs":{"y":{"sum":{"field":"amount"}}}}}})"};
inline constexpr Work kFilteredPage{
    "DSL: any merchant's filtered page",
    R"(POST /orders/_search?routing=$merchant {"query":{"bool":{"filter":[{"term":{"channel":"app"}},{"range":{"amount":{"gte":1$digits}}}],)"
    R"("must_not":{"term":{"status":"closed"}}}},"sort":{"paid_at":"desc"},"size":20})"};

inline constexpr std::array kReads = {
    Work{"One order", "GET /v1/merchants/$merchant/orders/$id"},
    kSmallPage,
    kLargePage,
    Work{"Page 50 by amount, the largest", "GET /v1/merchants/m0/orders?sort=-amount&page=50"},
    kTitleWords,
    Work{"Phone suffix, the largest", "GET /v1/merchants/m0/orders?phone_suffix=$digits"},
    Work{"By order id, no merchant", "GET /v1/orders?order_id=$id"},
    Work{"By tracking number, no merchant", "GET /v1/orders?tracking_no=$tracking"},
    Work{"By phone, no merchant", "GET /v1/orders?phone=$phone"},
    kFilteredPage,
    kPhrase,
    Work{"Scored text, the largest",
         R"(POST /orders/_search?routing=m0 {"query":{"match":{"items.title":"$word $phrase"}}})"},
    Work{
        "Highlights, any merchant",
        R"(POST /orders/_search?routing=$merchant {"query":{"match":{"items.title":"$word"}},"sort":{"created_at":"desc"},"highlight":{"fields":{"items.title":{}}}})"},
    Work{
        "One order a buyer, the largest",
        R"(POST /orders/_search?routing=m0 {"collapse":{"field":"buyer_id"},"sort":{"created_at":"desc"}})"},
    kSalesByDay,
    kTopProducts,
    Work{
        "Top buyers, the largest",
        R"(POST /orders/_search?routing=m0 {"size":0,"aggs":{"x":{"terms":{"field":"buyer_id"}}}})"},
    Work{"Batch get, an order", R"(POST /v1/batch/get {"orders":[@]})",
         R"({"merchant_id":"$merchant","order_id":"$id"},)", 200, 200},
    Work{"Batch search, a page", R"(POST /v1/batch/search {"searches":[@]})",
         R"({"merchant_id":"$small"},)", 50, 50},
    Work{"The feed, a change", "GET /v1/merchants/m0/changes?limit=1000", "", 0, 1000},
};

inline constexpr Work kBulkUpdate{"Bulk update, an order", "POST /orders/_bulk @",
                                  R"({"update":{"_id":"$id","routing":"$merchant"}})"
                                  "\n"
                                  R"({"doc":{"status":"$status","carrier":"c$digits"}})"
                                  "\n",
                                  1000, 1000};
inline constexpr Work kEvents{
    "Events, an event", "POST /v1/events @",
    R"({"merchant_id":"$merchant","order_id":"$id","source":"s","version":1$digits,"set":{"status":"$status"}})"
    "\n",
    1000, 1000};
inline constexpr Work kPatch{
    "One PATCH",
    R"(PATCH /v1/merchants/$merchant/orders/$id {"status":"$status","carrier":"c$digits"})"};

}  // namespace ordex::bench
