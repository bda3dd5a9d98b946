#include <gtest/gtest.h>

#include "index/analysis/analyzer.h"
#include "index/analysis/fold.h"

namespace ordex {
namespace {

std::string Tokens(std::string_view text, std::string_view analyzer = "standard") {
  std::string out;
  FindAnalyzer(analyzer, Json())->Run(text, [&](std::string_view token, std::string_view) {
    out.append(out.empty() ? "" : "|").append(token == kRemovedWord ? "_" : token);
  });
  return out;
}

std::string Folded(std::string_view text) {
  std::string out;
  AppendFolded(text, out);
  return out;
}

// The expected tokens are those of OpenSearch 3.5's _analyze.
TEST(AnalyzerTest, StandardSplitsAsOpenSearchDoes) {
  EXPECT_EQ(Tokens("The 2 QUICK Brown-Foxes, o'clock dog's."),
            "the|2|quick|brown|foxes|o'clock|dog's");
  EXPECT_EQ(Tokens("3.14 1,000.5 a.b.c a.1 1.a x:y me@example.com __ _a_ a__1"),
            "3.14|1,000.5|a.b.c|a|1|1|a|x:y|me|example.com|_a_|a__1");
  EXPECT_EQ(Tokens("无线耳机x200 ひらがなカタカナ 한국어 ไทยแลนด์"),
            "无|线|耳|机|x200|ひ|ら|が|な|カタカナ|한국어|ไทยแลนด์");
  EXPECT_EQ(Tokens("ÉCOLE Straße ＵＳＢ İ 👍🏽 👩‍👩‍👧 🇧🇷"),
            "école|straße|ｕｓｂ|i|👍🏽|👩‍👩‍👧|🇧🇷");
  EXPECT_EQ(Tokens("a \u0E31ก"), "a|\u0E31ก");
  EXPECT_EQ(Tokens(std::string(300, 'a')), std::string(255, 'a') + "|" + std::string(45, 'a'));
}

TEST(AnalyzerTest, TheOthersRunOnLuceneAndKeepThePlaceOfStopWords) {
  EXPECT_EQ(Tokens("The dog's running in Boxes", "english"), "_|dog|run|_|box");
  EXPECT_EQ(Tokens("I.B.M. and me@example.com", "classic"), "ibm|_|me@example.com");
  EXPECT_EQ(Tokens("Café-2go now", "simple"), "café|go|now");
  EXPECT_EQ(Tokens("Café-2go 😀", "whitespace"), "Café-2go|😀");
  EXPECT_EQ(Tokens("tea for two", "stop"), "tea|_|two");
}

TEST(FoldTest, RemovesCaseAccentsAndWidthButNotSounds) {
  EXPECT_EQ(Folded("Ｃafé STRAßE Łódź ΆΣ ｶﾞｽ"), "cafe strasse lodz ασ ガス");
  EXPECT_EQ(Folded("Tea 茶壶"), "tea 茶壶");
  EXPECT_EQ(Folded("किताब 한글"), "किताब 한글");
}

}  // namespace
}  // namespace ordex
