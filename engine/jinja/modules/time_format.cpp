#include "base/text.h"
#include "jinja/modules.h"
#include "jinja/modules/moment.h"
#include "jinja/python/budget.h"

#include <QLocale>
#include <QRegularExpression>
#include <fmt/chrono.h>

#include <map>

namespace daybook::jinja {
namespace {

std::tm brokenDown(WallTime time) {
    const TimeFields fields = fieldsOf(time);
    const QDate date(static_cast<int>(fields[0]), static_cast<int>(fields[1]), static_cast<int>(fields[2]));
    std::tm parts{};
    parts.tm_year = date.year() - 1900;
    parts.tm_mon = date.month() - 1;
    parts.tm_mday = date.day();
    parts.tm_hour = static_cast<int>(fields[3]);
    parts.tm_min = static_cast<int>(fields[4]);
    parts.tm_sec = static_cast<int>(fields[5]);
    parts.tm_wday = date.dayOfWeek() % 7;
    parts.tm_yday = date.dayOfYear() - 1;
    return parts;
}

std::optional<std::string> directiveText(const WrittenTime& time, char letter, std::string_view zoneName) {
    const std::chrono::seconds offset = time.offset.value_or(std::chrono::seconds(0));
    switch (letter) {
    case 'f': return fmt::format("{:06}", fieldsOf(time.wall)[6]);
    case 'z': return time.offset ? replaceAll(offsetText(offset), ":", "") : "";
    case 'Z': return std::string(zoneName);
    case 's':
        return std::to_string(
            (std::chrono::floor<std::chrono::seconds>(time.wall) - offset).time_since_epoch().count());
    case 'k': return fmt::format("{:2}", fieldsOf(time.wall)[3]);
    case 'l': return fmt::format("{:2}", (fieldsOf(time.wall)[3] + 11) % 12 + 1);
    case 'P': return fieldsOf(time.wall)[3] < 12 ? "am" : "pm";
    default: break;
    }
    if (std::string_view("aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyY%").find(letter) == std::string_view::npos)
        return std::nullopt;
    return fmt::format(fmt::runtime(std::string{'{', ':', '%', letter, '}'}), brokenDown(time.wall));
}

const std::map<char, std::string_view> directivePatterns = {
    {'Y', R"(\d{4})"},
    {'G', R"(\d{4})"},
    {'y', R"(\d\d)"},
    {'m', "1[0-2]|0?[1-9]"},
    {'d', R"(3[01]|[12]\d|[0 ]?[1-9])"},
    {'H', R"(2[0-3]|[01]?\d)"},
    {'I', "1[0-2]|0?[1-9]"},
    {'M', R"([0-5]?\d)"},
    {'S', R"([0-5]?\d)"},
    {'f', R"(\d{1,6})"},
    {'j', R"(\d{1,3})"},
    {'p', "am|pm"},
    {'b', "[a-z]{3}"},
    {'B', "[a-z]{3,9}"},
    {'a', "[a-z]{3}"},
    {'A', "[a-z]{6,9}"},
    {'u', "[1-7]"},
    {'w', "[0-6]"},
    {'U', R"(5[0-3]|[0-4]?\d)"},
    {'W', R"(5[0-3]|[0-4]?\d)"},
    {'V', R"(5[0-3]|[0-4]?\d)"},
    {'z', R"([+-]\d\d:?[0-5]\d|Z)"},
    {'Z', "UTC|GMT"},
    {'%', "%"},
};

/// A text, cut up by the directives of a format.
class TimeMatch {
public:
    TimeMatch(std::string_view text, std::string_view format) {
        const QRegularExpression pattern(QRegularExpression::anchoredPattern(patternFor(format)),
                                         QRegularExpression::CaseInsensitiveOption);
        Budget::spend(500 + format.size());
        if (pattern.isValid())
            m_match = pattern.match(QString::fromUtf8(text));
        if (!m_match.hasMatch())
            raise("'{}' does not match the format '{}'", text, format);
    }

    bool has(char letter) const { return m_letters.find(letter) != std::string::npos; }
    QString text(char letter) const {
        return has(letter) ? m_match.captured(static_cast<int>(m_letters.find(letter)) + 1) : "";
    }
    int number(char letter, int fallback = 0) const { return has(letter) ? text(letter).toInt() : fallback; }

    /// The number, from 1, of the month or weekday that is named; 0 if the format names none.
    int named(char shortLetter, int count, QString (QLocale::*nameOf)(int, QLocale::FormatType) const) const {
        const bool isShort = has(shortLetter);
        const QString name = text(isShort ? shortLetter : static_cast<char>(shortLetter - 'a' + 'A'));
        for (int i = 1; i <= count; ++i)
            if (name.compare((QLocale::c().*nameOf)(i, isShort ? QLocale::ShortFormat : QLocale::LongFormat),
                             Qt::CaseInsensitive) == 0)
                return i;
        if (!name.isEmpty())
            raise("'{}' is not the name of a month or a day", name.toStdString());
        return 0;
    }

private:
    QString patternFor(std::string_view format) {
        QString pattern;
        while (!format.empty()) {
            const std::string_view literal = format.substr(0, format.find('%'));
            pattern += QRegularExpression::escape(QString::fromUtf8(literal)).replace("\\ ", "\\s+");
            format.remove_prefix(literal.size());
            if (format.empty())
                break;
            const auto directive = directivePatterns.find(format.size() > 1 ? format[1] : '\0');
            if (directive == directivePatterns.end())
                raise("strptime() does not know '{}'", format.substr(0, 2));
            pattern += '(' + QString::fromUtf8(directive->second) + ')';
            m_letters += directive->first;
            format.remove_prefix(2);
        }
        return pattern;
    }

    std::string m_letters;
    QRegularExpressionMatch m_match;
};

QDate matchedDate(const TimeMatch& match) {
    const int year = match.has('y') ? match.number('y') + (match.number('y') < 69 ? 2000 : 1900)
                                    : match.number('Y', match.number('G', 1900));
    const QDate first(year, 1, 1);
    const int weekday = match.has('w') ? (match.number('w') + 6) % 7 + 1
                                       : match.number('u', match.named('a', 7, &QLocale::dayName));
    if (match.has('j'))
        return first.addDays(match.number('j') - 1);
    if (weekday > 0 && match.has('V'))
        return first.addDays(3 - QDate(year, 1, 4).dayOfWeek() + (match.number('V') - 1) * 7 + weekday);
    if (weekday > 0 && (match.has('W') || match.has('U'))) {
        const int weekStart = match.has('W') ? 1 : 7;
        const int week = match.number('W', match.number('U'));
        return first.addDays((weekStart - first.dayOfWeek() + 7) % 7 + (week - 1) * 7 +
                             (weekday - weekStart + 7) % 7);
    }
    return {year, match.number('m', std::max(match.named('b', 12, &QLocale::monthName), 1)),
            match.number('d', 1)};
}

} // namespace

std::string formatTime(const WrittenTime& time, std::string_view format, std::string_view zoneName) {
    std::string text;
    for (std::size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%')) {
        Budget::spend(4);
        text += format.substr(0, at);
        const bool unpadded = format.substr(at).starts_with("%-");
        const std::string_view directive = format.substr(at, unpadded ? 3 : 2);
        const std::string field =
            (directive.size() > 1 ? directiveText(time, directive.back(), zoneName) : std::nullopt)
                .value_or(std::string(directive));
        text += unpadded && !field.empty()
                    ? field.substr(std::min(field.find_first_not_of("0 "), field.size() - 1))
                    : field;
        format.remove_prefix(at + directive.size());
    }
    return text.append(format);
}

WrittenTime readTime(std::string_view text, std::string_view format) {
    const TimeMatch match(text, format);
    const QDate date = matchedDate(match);
    if (!date.isValid())
        raise("'{}' is not a date", text);
    const int hour = match.has('I') ? match.number('I') % 12 + (match.text('p').toLower() == "pm" ? 12 : 0)
                                    : match.number('H');
    WrittenTime time{.wall = wallTimeOf({date.year(), date.month(), date.day(), hour, match.number('M'),
                                         match.number('S'), match.text('f').leftJustified(6, '0').toInt()})};
    if (match.has('z')) {
        const std::optional<WrittenTime> zoned =
            parseTime("2000-01-01 00:00" + match.text('z').toStdString());
        if (!zoned)
            raise("'{}' has an impossible offset from UTC", text);
        time.offset = zoned->offset;
    }
    return time;
}

} // namespace daybook::jinja
