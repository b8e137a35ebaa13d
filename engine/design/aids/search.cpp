#include "design/aids/search.h"

#include "base/text.h"
#include "design/editing/project_files.h"
#include "design/editing/text_change.h"

#include <QRegularExpression>

namespace daybook::design {
namespace {

QRegularExpression patternOf(const SearchQuery& query) {
    const QString typed = QString::fromStdString(query.text);
    const QString body = query.regex ? typed : QRegularExpression::escape(typed);
    QRegularExpression::PatternOptions options = QRegularExpression::UseUnicodePropertiesOption;
    options.setFlag(QRegularExpression::CaseInsensitiveOption, !query.matchCase);
    return QRegularExpression(query.wholeWord ? "(?<!\\w)(?:" + body + ")(?!\\w)" : body, options);
}

void searchText(const std::string& file, const std::string& text, const QRegularExpression& pattern,
                std::vector<SearchHit>& hits) {
    int number = 0;
    for (const QString& line : QString::fromStdString(text).replace("\r\n", "\n").split('\n')) {
        ++number;
        const auto match = pattern.match(line);
        if (match.capturedLength() == 0)
            continue;
        if (hits.size() == maxSearchHits)
            return;
        const qsizetype start = match.capturedStart();
        const Span span{number, static_cast<int>(line.left(start).toUtf8().size()) + 1,
                        static_cast<int>(match.captured().toUtf8().size())};
        hits.push_back(
            {file, span, line.mid(std::max<qsizetype>(0, start - 60), 200).trimmed().toStdString()});
    }
}

} // namespace

Result<std::vector<SearchHit>> searchProject(const LoadOptions& options, const SearchQuery& query,
                                             std::stop_token stop) {
    const QRegularExpression pattern = patternOf(query);
    if (!pattern.isValid())
        return fail("that is not a regular expression: " + pattern.errorString().toStdString());
    std::vector<SearchHit> hits;
    for (const std::string& file : listProjectFiles(options.projectDir).files) {
        if (stop.stop_requested() || hits.size() == maxSearchHits)
            break;
        if (const auto text = currentText(options, file))
            searchText(file, *text, pattern, hits);
    }
    return hits;
}

Match matchOf(std::string_view typed, std::string_view name) {
    const std::string wanted = toLower(typed);
    const std::string whole = toLower(name);
    if (const std::size_t at = whole.find(wanted); at != std::string::npos) {
        if (at == 0)
            return whole == wanted ? Match::Whole : Match::Start;
        return std::string_view("_./ ").find(whole[at - 1]) != std::string::npos ? Match::WordStart
                                                                                 : Match::Inside;
    }
    std::size_t matched = 0;
    for (const char byte : whole)
        if (matched < wanted.size() && byte == wanted[matched])
            ++matched;
    return matched == wanted.size() ? Match::Scattered : Match::None;
}

} // namespace daybook::design
