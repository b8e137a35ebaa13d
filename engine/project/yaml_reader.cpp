#include "base/text.h"
#include "project/yaml.h"
#include "project/yaml_extents.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>
#include <unordered_map>
#include <utility>

namespace daybook {
namespace {

/// Leaves yaml-cpp's callbacks, which cannot return an error.
struct YamlFault {
    Diagnostic diagnostic;
};

class YamlBuilder final : public YAML::EventHandler {
public:
    YamlBuilder(std::string_view text, const std::string& file, std::vector<Diagnostic>* warnings)
        : m_extents(text), m_file(file), m_warnings(warnings) {}

    Yaml takeRoot() { return std::exchange(m_root, {}); }

    void OnDocumentStart(const YAML::Mark&) override {}
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        YamlPlace place = m_extents.afterProperties(m_extents.start(mark));
        const std::string_view word = m_extents.word(place.begin);
        if (word == "~" || equalsIgnoringCase(word, "null"))
            place.end = static_cast<std::uint32_t>(place.begin + word.size());
        else if (!m_open.empty())
            place = omittedPlace(m_open.back());
        add({{.place = place}}, anchor);
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        YamlPlace place = m_extents.start(mark);
        place.end = static_cast<std::uint32_t>(m_extents.wordEnd(place.begin));
        const auto found = m_anchors.find(anchor);
        if (found == m_anchors.end())
            refuse("this alias is inside its own anchor", place);
        Built built = found->second;
        built.value.place = place;
        built.value.style = YamlStyle::Alias;
        add(std::move(built), YAML::NullAnchor);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& text) override {
        Yaml value = Yaml::ofText(text);
        value.place = m_extents.afterProperties(m_extents.start(mark));
        const std::size_t begin = value.place.begin;
        const char first = m_extents.at(begin);
        std::size_t end = 0;
        if (first == '"' || first == '\'') {
            value.style = YamlStyle::Quoted;
            const auto closed = m_extents.quotedEnd(begin);
            if (!closed)
                refuse("this quote is never closed", value.place, "Add the closing quote.");
            end = *closed;
        } else if (first == '|' || first == '>') {
            value.style = YamlStyle::Block;
            end = m_extents.blockEnd(begin, text);
        } else {
            end = m_extents.unquotedEnd(begin, text);
            if (!tag.ends_with(":str"))
                value.kind = plainScalarKind(text);
        }
        value.place.end = static_cast<std::uint32_t>(end);
        add({std::move(value), 1 + text.size() / 32}, anchor);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value style) override {
        open(YamlKind::List, mark, anchor, style);
    }
    void OnSequenceEnd() override { close(); }

    void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value style) override {
        open(YamlKind::Map, mark, anchor, style);
    }
    void OnMapEnd() override { close(); }

private:
    struct Built {
        Yaml value;
        std::size_t weight = 1;
        int depth = 0;
    };

    /// A map's children are its keys and values in turn.
    struct Open {
        Built built;
        YAML::anchor_t anchor = YAML::NullAnchor;
        std::vector<Yaml> children;
    };

    [[noreturn]] void refuse(std::string message, const YamlPlace& place, std::string hint = {}) const {
        throw YamlFault{{std::move(message), m_file, place.span(), std::move(hint)}};
    }

    void checkLimits(std::size_t depth, const YamlPlace& place) const {
        if (depth > maxYamlDepth)
            refuse(fmt::format("the YAML is nested deeper than the limit of {} levels", maxYamlDepth), place);
        if (m_weight > maxYamlValues)
            refuse("with its aliases expanded, the YAML is over the limit of " +
                       counted(maxYamlValues, "value"),
                   place);
    }

    YamlPlace omittedPlace(const Open& parent) const {
        const bool first = parent.children.empty();
        const YamlPlace& before = first ? parent.built.value.place : parent.children.back().place;
        const std::size_t next = m_extents.nextToken(before.end);
        const bool marked = m_extents.at(next) == ':' || m_extents.at(next) == '-';
        return m_extents.movedTo(before, marked ? next + 1 : before.end);
    }

    void open(YamlKind kind, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
        const YamlPlace place = m_extents.afterProperties(m_extents.start(mark));
        checkLimits(m_open.size() + 1, place);
        const auto written = style == YAML::EmitterStyle::Flow ? YamlStyle::Flow : YamlStyle::Block;
        m_open.push_back({{{.kind = kind, .style = written, .place = place}}, anchor});
        m_open.back().children.reserve(4);
    }

    void close() {
        Open last = std::move(m_open.back());
        m_open.pop_back();
        Yaml& value = last.built.value;
        std::size_t end = last.children.empty() ? value.place.begin + 1 : last.children.back().place.end;
        if (const char first = m_extents.at(value.place.begin); first == '[' || first == '{')
            end = m_extents.flowEnd(end);
        value.place.end = static_cast<std::uint32_t>(std::max<std::size_t>(end, value.place.begin));
        if (value.isList())
            value.list = Yaml::ofList(std::move(last.children)).list;
        else
            value.map = Yaml::ofMap(pairUp(last.children)).map;
        ++last.built.depth;
        m_weight -= last.built.weight - 1;
        add(std::move(last.built), last.anchor);
    }

    void add(Built built, YAML::anchor_t anchor) {
        m_weight += built.weight;
        checkLimits(m_open.size() + built.depth, built.value.place);
        if (anchor != YAML::NullAnchor)
            m_anchors[anchor] = built;
        if (m_open.empty()) {
            m_root = std::move(built.value);
            return;
        }
        Open& parent = m_open.back();
        parent.built.weight += built.weight;
        parent.built.depth = std::max(parent.built.depth, built.depth);
        parent.children.push_back(std::move(built.value));
    }

    static bool isMergeKey(const Yaml& key) { return key.text == "<<" && key.style == YamlStyle::Plain; }

    std::vector<YamlEntry> mergedEntries(const std::vector<Yaml>& children) const {
        std::vector<YamlEntry> entries;
        for (std::size_t i = 0; i + 1 < children.size(); i += 2) {
            if (!isMergeKey(children[i]))
                continue;
            const Yaml& value = children[i + 1];
            const auto sources = value.isList() ? value.items() : std::span(&value, 1);
            // The first of a list wins, so it is put last.
            for (std::size_t left = sources.size(); left > 0; --left) {
                const Yaml& source = sources[left - 1];
                if (!source.isMap())
                    refuse("`<<` takes a map or a list of maps", value.place);
                for (const YamlEntry& entry : source.entries())
                    entries.push_back({entry.key, entry.value, entry.keyPlace, true});
            }
        }
        return entries;
    }

    std::vector<YamlEntry> pairUp(std::vector<Yaml>& children) const {
        std::vector<YamlEntry> entries = mergedEntries(children);
        entries.reserve(entries.size() + children.size() / 2);
        for (std::size_t i = 0; i + 1 < children.size(); i += 2) {
            Yaml& key = children[i];
            if (key.isList() || key.isMap())
                refuse("a YAML key must be text", key.place,
                       "Put quotes round a value that starts with {{, as in \"{{ env_var('NAME') }}\".");
            if (!isMergeKey(key))
                entries.push_back({std::move(key.text), std::move(children[i + 1]), key.place});
        }
        return mayRepeat(entries) ? lastOfEachKey(entries) : entries;
    }

    static bool mayRepeat(const std::vector<YamlEntry>& entries) {
        return entries.size() > 16 || std::ranges::any_of(entries, [&](const YamlEntry& entry) {
                   return &*std::ranges::find(entries, entry.key, &YamlEntry::key) != &entry;
               });
    }

    std::vector<YamlEntry> lastOfEachKey(const std::vector<YamlEntry>& entries) const {
        std::vector<YamlEntry> kept;
        std::unordered_map<std::string_view, std::size_t> places;
        for (const YamlEntry& entry : entries) {
            const auto [place, isNew] = places.emplace(entry.key, kept.size());
            if (isNew) {
                kept.push_back(entry);
                continue;
            }
            YamlEntry& earlier = kept[place->second];
            if (m_warnings && !earlier.merged)
                m_warnings->push_back(
                    {.message = fmt::format("the key '{}' is also on line {}; this one wins", entry.key,
                                            earlier.keyPlace.line),
                     .file = m_file,
                     .span = entry.keyPlace.span(),
                     .hint = "Remove one of them.",
                     .severity = Severity::Warning});
            earlier = entry;
        }
        return kept;
    }

    YamlExtents m_extents;
    const std::string& m_file;
    std::vector<Diagnostic>* m_warnings;
    std::vector<Open> m_open;
    std::unordered_map<YAML::anchor_t, Built> m_anchors;
    std::size_t m_weight = 0;
    Yaml m_root;
};

/// YAML also ends a line at a lone CR, which yaml-cpp does not. No byte moves.
std::string withLineFeeds(std::string_view text) {
    std::string lines(text);
    for (std::size_t i = lines.find('\r'); i != std::string::npos; i = lines.find('\r', i + 1))
        lines[i] = lines[i + 1] == '\n' ? '\r' : '\n';
    return lines;
}

/// Names the causes that cannot be seen, on the line (from 0) or the one above it.
std::string hintNear(std::string_view text, int line) {
    const std::vector<std::string_view> lines = split(text, "\n");
    for (int i = std::max(line - 1, 0); i <= line && i < std::ssize(lines); ++i) {
        if (lines[i].substr(0, lines[i].find_first_not_of(" \t")).find('\t') != std::string_view::npos)
            return fmt::format("Line {} is indented with a tab, which YAML forbids. Use spaces.", i + 1);
        if (lines[i].find("\u00A0") != std::string_view::npos ||
            lines[i].find("\u3000") != std::string_view::npos)
            return fmt::format("Line {} has a no-break or full-width space. Use a plain one.", i + 1);
    }
    return "Check the indentation, colons and quotes here and just above.";
}

} // namespace

Result<Yaml> parseYaml(std::string_view text, const std::string& file, std::vector<Diagnostic>* warnings) {
    // yaml-cpp holds all of a list in brackets in memory before it tells of any item.
    if (std::ranges::count_if(text, [](char c) { return c == ',' || c == '[' || c == '{'; }) >
        std::int64_t{maxYamlValues})
        return fail(
            {.message = "the YAML is over the limit of " + counted(maxYamlValues, "value"), .file = file});
    const std::string lines = withLineFeeds(text);
    std::istringstream stream(lines);
    YamlBuilder builder(lines, file, warnings);
    try {
        YAML::Parser parser(stream);
        parser.HandleNextDocument(builder);
        Yaml root = builder.takeRoot();
        if (parser && parser.HandleNextDocument(builder)) {
            if (const Yaml second = builder.takeRoot(); !second.isNull())
                return fail({"broken YAML: a second document starts here", file, second.place.span(),
                             "Check the indentation, and keep one document in a file."});
        }
        return root;
    } catch (YamlFault& fault) {
        return fail(std::move(fault.diagnostic));
    } catch (const YAML::Exception& error) {
        return fail({"broken YAML: " + error.msg,
                     file,
                     {error.mark.line + 1, error.mark.column + 1},
                     hintNear(lines, error.mark.line)});
    }
}

} // namespace daybook
