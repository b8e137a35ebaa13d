#include "base/text.h"
#include "jinja/modules/parts.h"
#include "jinja/python/access.h"
#include "jinja/python/budget.h"
#include "jinja/python/text_builder.h"
#include "jinja/python/unicode.h"

#include <QCache>
#include <QRegularExpression>

namespace daybook::jinja {
namespace {

enum RegexFlag { IgnoreCase = 2, Multiline = 8, DotAll = 16, Unicode = 32, Verbose = 64, AsciiOnly = 256 };

/// Python and PCRE differ in `\Z`, `\u` and `{,n}`.
QString pcrePattern(const std::string& pattern) {
    static const QRegularExpression differing(R"(\\u[[:xdigit:]]{4}|\\.|\{,(?=\d+\}))");
    const QString source = QString::fromStdString(pattern);
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : differing.globalMatch(source)) {
        const QString found = match.captured();
        result += source.sliced(done, match.capturedStart() - done);
        result += found == "\\Z"      ? "\\z"
                  : found == "{,"     ? "{0,"
                  : found.size() == 6 ? "\\x{" + found.sliced(2) + "}"
                                      : found;
        done = match.capturedEnd();
    }
    return result + source.sliced(done);
}

QRegularExpression compiledRegex(const std::string& pattern, std::int64_t flags, bool toEnd) {
    thread_local QCache<QString, QRegularExpression> cache(200);
    const QString key = QString::fromStdString(fmt::format("{} {} {}", flags, toEnd, pattern));
    if (const QRegularExpression* known = cache.object(key))
        return *known;
    Budget::spend(500 + pattern.size());
    QRegularExpression::PatternOptions options;
    options.setFlag(QRegularExpression::CaseInsensitiveOption, (flags & IgnoreCase) != 0);
    options.setFlag(QRegularExpression::MultilineOption, (flags & Multiline) != 0);
    options.setFlag(QRegularExpression::DotMatchesEverythingOption, (flags & DotAll) != 0);
    options.setFlag(QRegularExpression::ExtendedPatternSyntaxOption, (flags & Verbose) != 0);
    options.setFlag(QRegularExpression::UseUnicodePropertiesOption, (flags & AsciiOnly) == 0);
    const QString body = pcrePattern(pattern);
    QRegularExpression regex(toEnd ? "(?:" + body + (flags & Verbose ? "\n" : "") + ")\\z" : body, options);
    if (!regex.isValid())
        raise("'{}' is not a regular expression: {}", pattern, regex.errorString().toStdString());
    cache.insert(key, new QRegularExpression(regex));
    return regex;
}

Value capturedOr(const QRegularExpressionMatch& match, int group, const Value& fallback) {
    return match.hasCaptured(group) ? Value(match.captured(group).toStdString()) : fallback;
}

List allGroups(const QRegularExpressionMatch& match, const Value& fallback) {
    List groups;
    for (int group = 1; group <= match.regularExpression().captureCount(); ++group)
        groups.push_back(capturedOr(match, group, fallback));
    return groups;
}

int groupNumber(const QRegularExpressionMatch& match, const Value& group) {
    const QRegularExpression regex = match.regularExpression();
    const std::int64_t number =
        group.isString() ? regex.namedCaptureGroups().indexOf(QString::fromStdString(group.asString()))
                         : integerOf(orDefault(group, 0));
    if (number < 0 || number > regex.captureCount())
        raise("The pattern has no group {}", group.repr());
    return static_cast<int>(number);
}

/// A replacement, with its escapes and references to groups filled in.
void appendExpansion(TextBuilder& out, const QRegularExpressionMatch& match, std::string_view rest) {
    for (std::size_t at = rest.find('\\'); at != std::string_view::npos; at = rest.find('\\')) {
        Budget::spend(1);
        out.append(rest.substr(0, at));
        rest.remove_prefix(at + 1);
        const bool bracketed = rest.starts_with("g<") && rest.find('>') != std::string_view::npos;
        const std::string_view name =
            bracketed ? rest.substr(2, rest.find('>') - 2)
                      : rest.substr(0, std::min<std::size_t>(rest.find_first_not_of("0123456789"), 2));
        if (!name.empty()) {
            const std::optional<std::int64_t> number = parseInteger(name);
            out.print(capturedOr(match, groupNumber(match, number ? Value(*number) : Value(name)), ""));
            rest.remove_prefix(name.size() + (bracketed ? 3 : 0));
        } else if (const std::size_t known = rest.empty() ? 0 : std::string_view("\\ntrfvab").find(rest[0]);
                   !rest.empty() && known != std::string_view::npos) {
            out.append(std::string_view("\\\n\t\r\f\v\a\b").substr(known, 1));
            rest.remove_prefix(1);
        } else if (rest.empty() || (isAscii(rest.substr(0, 1)) && QChar::isLetter(rest[0]))) {
            raise("The replacement has an unknown escape, \\{}", rest.substr(0, 1));
        } else {
            out.append("\\");
        }
    }
    out.append(rest);
}

class MatchObject final : public Object {
public:
    MatchObject(QRegularExpressionMatch match, QString subject)
        : m_match(std::move(match)), m_subject(std::move(subject)) {}

    const QRegularExpressionMatch& match() const { return m_match; }

    /// The group's start and end, in code points.
    Value span(const Value& group) const {
        const int number = groupNumber(m_match, group);
        const auto position = [&](qsizetype unit) {
            Budget::spendOnText(std::max<qsizetype>(unit, 0));
            return unit < 0 ? Value(-1) : Value(m_subject.left(unit).toUcs4().size());
        };
        return Value::tuple({position(m_match.capturedStart(number)), position(m_match.capturedEnd(number))});
    }

    std::string_view typeName() const override { return "re.Match"; }
    Result<Value> attribute(std::string_view name) override;
    Result<Value> item(const Value& key) override {
        return capturedOr(m_match, groupNumber(m_match, key), nullptr);
    }
    std::string repr() const override {
        return fmt::format("<re.Match object; span={}, match={}>", span(0).repr(),
                           capturedOr(m_match, 0, "").repr());
    }

private:
    QRegularExpressionMatch m_match;
    QString m_subject;
};

const QRegularExpressionMatch& matchIn(const Call& call) {
    return call.self.as<MatchObject>()->match();
}

Value matchGroup(const Call& call) {
    List groups = call.arguments.positional.empty() ? List{0} : call.arguments.positional;
    for (Value& group : groups)
        group = getItem(call.self, group);
    return groups.size() == 1 ? groups.front() : Value::tuple(std::move(groups));
}

Value matchGroups(const Call& call) {
    const List groups = allGroups(matchIn(call), orDefault(call.bind({"default"})[0], nullptr));
    if (call.name == "groups")
        return Value::tuple(groups);
    const QStringList names = matchIn(call).regularExpression().namedCaptureGroups();
    Dict named;
    for (qsizetype i = 1; i < names.size(); ++i)
        if (!names[i].isEmpty())
            named.set(names[i].toStdString(), groups[i - 1]);
    return named;
}

Value matchSpan(const Call& call) {
    const Value span = call.self.as<MatchObject>()->span(call.bind({"group"})[0]);
    return call.name == "span" ? span : span.asList()[call.name == "start" ? 0 : 1];
}

Value matchExpand(const Call& call) {
    TextBuilder out;
    appendExpansion(out, matchIn(call), textOf(call.only("template")));
    return out.toValue();
}

constexpr Builtin matchMethods[] = {
    {"group", matchGroup}, {"groups", matchGroups}, {"groupdict", matchGroups}, {"span", matchSpan},
    {"start", matchSpan},  {"end", matchSpan},      {"expand", matchExpand}};

Result<Value> MatchObject::attribute(std::string_view name) {
    return name == "string" ? Value(m_subject.toStdString()) : boundMethod(*this, matchMethods, name);
}

class PatternObject final : public Object {
public:
    PatternObject(std::string source, std::int64_t givenFlags)
        : pattern(std::move(source)), flags(givenFlags) {}

    std::string_view typeName() const override { return "re.Pattern"; }
    Result<Value> attribute(std::string_view name) override;
    std::string repr() const override { return fmt::format("re.compile({})", Value(pattern).repr()); }

    const std::string pattern;
    const std::int64_t flags;
};

QRegularExpression regexOf(const Value& pattern, const Value& flags, bool toEnd = false) {
    if (const auto* compiled = pattern.as<PatternObject>())
        return compiledRegex(compiled->pattern, compiled->flags, toEnd);
    return compiledRegex(textOf(pattern), integerOf(orDefault(flags, 0)), toEnd);
}

QString subjectOf(const Value& text) {
    Budget::spend(8 + textOf(text).size() / 8);
    return QString::fromStdString(text.asString());
}

/// Matching can take any time, whatever the sizes, so it is paid for by the clock.
template <class Work>
auto paidByTime(Work work) {
    const auto start = std::chrono::steady_clock::now();
    auto result = work();
    Budget::spend((std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1) * 5'000);
    return result;
}

/// PCRE gives up on a match that backtracks too much.
void requireFinished(bool finished) {
    if (!finished)
        raise("The regular expression takes too long on this text");
}

/// Calls `visit(match)` for each match, up to `limit` of them if that is above zero.
template <class Visit>
void forEachMatch(const QRegularExpression& regex, const QString& subject, const Value& limit, Visit visit) {
    const std::int64_t most = integerOf(orDefault(limit, 0));
    QRegularExpressionMatchIterator matches = paidByTime([&] { return regex.globalMatch(subject); });
    bool reachedEnd = false;
    for (std::int64_t count = 0; matches.hasNext() && (most == 0 || count < most); ++count) {
        Budget::spend(8 + regex.captureCount());
        const QRegularExpressionMatch match = paidByTime([&] { return matches.next(); });
        reachedEnd = match.capturedEnd() == subject.size();
        visit(match);
    }
    requireFinished(reachedEnd || matches.isValid());
}

Value searchText(const Call& call) {
    const auto [pattern, text, flags] = call.bind({"pattern", "string", "flags"}, 2);
    const QString subject = subjectOf(text);
    const auto options = call.name == "search" ? QRegularExpression::NoMatchOption
                                               : QRegularExpression::AnchorAtOffsetMatchOption;
    const QRegularExpression regex = regexOf(pattern, flags, call.name == "fullmatch");
    const auto match =
        paidByTime([&] { return regex.match(subject, 0, QRegularExpression::NormalMatch, options); });
    requireFinished(match.isValid());
    return match.hasMatch() ? Value(std::make_shared<MatchObject>(match, subject)) : nullptr;
}

Value findAll(const Call& call) {
    const auto [pattern, text, flags] = call.bind({"pattern", "string", "flags"}, 2);
    const QString subject = subjectOf(text);
    List found;
    forEachMatch(regexOf(pattern, flags), subject, {}, [&](const QRegularExpressionMatch& match) {
        const List groups = allGroups(match, "");
        found.push_back(call.name == "finditer" ? Value(std::make_shared<MatchObject>(match, subject))
                        : groups.size() > 1     ? Value::tuple(groups)
                                                : capturedOr(match, static_cast<int>(groups.size()), ""));
    });
    return found;
}

Value substitute(const Call& call) {
    const auto given = call.bind({"pattern", "repl", "string", "count", "flags"}, 3);
    const Value& replacement = given[1];
    const QString subject = subjectOf(given[2]);
    TextBuilder out;
    qsizetype done = 0;
    std::int64_t count = 0;
    forEachMatch(regexOf(given[0], given[4]), subject, given[3], [&](const QRegularExpressionMatch& match) {
        out.append(subject.mid(done, match.capturedStart() - done).toStdString());
        if (replacement.isObject())
            out.print(orRaise(call.render.call(
                replacement, {.positional = {std::make_shared<MatchObject>(match, subject)}})));
        else
            appendExpansion(out, match, textOf(replacement));
        done = match.capturedEnd();
        ++count;
    });
    out.append(subject.mid(done).toStdString());
    return call.name == "subn" ? Value::tuple({out.toValue(), count}) : out.toValue();
}

Value splitByPattern(const Call& call) {
    const auto [pattern, text, limit, flags] = call.bind({"pattern", "string", "maxsplit", "flags"}, 2);
    const QString subject = subjectOf(text);
    List parts;
    qsizetype done = 0;
    forEachMatch(regexOf(pattern, flags), subject, limit, [&](const QRegularExpressionMatch& match) {
        parts.emplace_back(subject.mid(done, match.capturedStart() - done).toStdString());
        std::ranges::copy(allGroups(match, nullptr), std::back_inserter(parts));
        done = match.capturedEnd();
    });
    parts.emplace_back(subject.mid(done).toStdString());
    return parts;
}

constexpr Builtin patternFunctions[] = {
    {"match", searchText}, {"fullmatch", searchText}, {"search", searchText}, {"findall", findAll},
    {"finditer", findAll}, {"sub", substitute},       {"subn", substitute},   {"split", splitByPattern},
};

Result<Value> PatternObject::attribute(std::string_view name) {
    const Value unbound = boundMethod(*this, patternFunctions, name);
    if (unbound.isMissing())
        return name == "pattern" ? Value(pattern) : name == "flags" ? Value(flags | Unicode) : Value();
    return method([this, unbound](Render& render, Arguments arguments) {
        arguments.positional.insert(arguments.positional.begin(), shared_from_this());
        return render.call(unbound, arguments);
    });
}

Value compilePattern(const Call& call) {
    const auto [pattern, flags] = call.bind({"pattern", "flags"}, 1);
    regexOf(pattern, flags);
    return pattern.isObject()
               ? pattern
               : std::make_shared<PatternObject>(pattern.asString(), orDefault(flags, 0).asInt());
}

Value escapePattern(const Call& call) {
    const Value text = call.only("pattern");
    Budget::requireText(textOf(text).size(), 2);
    Budget::spendOnText(text.asString().size());
    std::string escaped;
    for (const char c : text.asString()) {
        if (std::string_view("()[]{}?*+-|^$\\.&~# \t\n\r\v\f").find(c) != std::string_view::npos)
            escaped += '\\';
        escaped += c;
    }
    return escaped;
}

} // namespace

Value reModule() {
    Dict attributes = functionsOf(patternFunctions);
    attributes.update({{"compile", functionOf({"compile", compilePattern})},
                       {"escape", functionOf({"escape", escapePattern})}});
    constexpr std::tuple<const char*, const char*, int> flags[] = {
        {"I", "IGNORECASE", IgnoreCase}, {"M", "MULTILINE", Multiline}, {"S", "DOTALL", DotAll},
        {"U", "UNICODE", Unicode},       {"X", "VERBOSE", Verbose},     {"A", "ASCII", AsciiOnly}};
    for (const auto& [letter, word, bit] : flags)
        attributes.update({{letter, bit}, {word, bit}});
    return record("module", std::move(attributes));
}

} // namespace daybook::jinja
