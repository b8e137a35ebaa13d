#include "design/aids/advice.h"

#include "base/lines.h"
#include "base/text.h"
#include "compile/outline.h"
#include "design/aids/colouring.h"
#include "design/aids/columns.h"
#include "design/aids/references.h"
#include "design/editing/config_edit.h"
#include "design/editing/node_settings.h"
#include "sql/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace daybook::design {
namespace {

using SqlTokens = std::vector<sql::Token>;

constexpr std::size_t maxFixes = 2;

/// `cast(operand as date)`, in bytes.
struct TimeCast {
    std::size_t begin = 0;
    std::size_t operandBegin = 0;
    std::size_t as = 0;
    std::size_t end = 0;
    bool date = false;
};

std::optional<TimeCast> firstTimeCast(std::string_view source) {
    const std::string sql = withoutJinja(source);
    const SqlTokens tokens = sql::codeTokens(sql, sql::Flavour::Sqlite);
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].is('('))
            open.push_back(i);
        if (!tokens[i].is(')') || open.empty())
            continue;
        const std::size_t first = open.back();
        open.pop_back();
        if (first > 0 && tokens[first - 1].is("cast") && tokens[i - 2].is("as") &&
            tokens[i - 1].isAnyOf({"date", "timestamp", "timestamptz", "datetime"}))
            return TimeCast{tokens[first - 1].offset, tokens[first].end(), tokens[i - 2].offset,
                            tokens[i].end(), tokens[i - 1].is("date")};
    }
    return std::nullopt;
}

std::string withoutTimeCasts(std::string source) {
    while (const auto cast = firstTimeCast(source)) {
        const std::string_view operand =
            std::string_view(source).substr(cast->operandBegin, cast->as - cast->operandBegin);
        source.replace(cast->begin, cast->end - cast->begin,
                       fmt::format("{}({})", cast->date ? "date" : "datetime",
                                   operand.substr(0, operand.find_last_not_of(' ') + 1)));
    }
    return source;
}

/// The name of the column that an event_time is, unless it is an expression.
std::optional<std::string> bareColumn(const std::string& eventTime, sql::Flavour flavour) {
    const SqlTokens tokens = sql::codeTokens(eventTime, flavour);
    return tokens.size() == 1 && tokens[0].isName() ? std::optional(sql::unquoted(tokens[0])) : std::nullopt;
}

bool namesColumn(const sql::Token& token, std::string_view column) {
    return token.isName() && equalsIgnoringCase(sql::unquoted(token), column);
}

class Adviser {
public:
    Adviser(const Workspace& workspace, NodeIndex node, const Compiled* compiled)
        : m_workspace(workspace), m_manifest(*workspace.manifest), m_index(node),
          m_node(m_manifest.node(node)), m_compiled(compiled), m_inputs(inputsOf(m_manifest, node)),
          m_flavour(workspace.dialect().flavour()) {}

    std::vector<Advice> advise() {
        if (m_node.settings["incremental_strategy"].text == "microbatch" &&
            m_node.settings["materialized"].text == "incremental") {
            checkOwnEventTime();
            for (const NodeInput& input : m_inputs) {
                if (m_manifest.node(input.node).config.eventTime.empty())
                    checkUndated(input.node);
                else if (input.filtered)
                    checkFiltered(input.node);
            }
        } else {
            checkEventTimeColumn(m_index, ownSpan());
        }
        if (m_flavour == sql::Flavour::Sqlite)
            checkCasts();
        return std::move(m_advice);
    }

private:
    void add(std::string message, Span span, std::vector<Fix> fixes) {
        m_advice.push_back({{.message = std::move(message),
                             .file = m_node.file,
                             .span = span,
                             .severity = Severity::Warning},
                            std::move(fixes)});
    }

    Span spanOf(NodeIndex input) const {
        const auto calls = findReferencesTo(m_manifest, input, m_node.source->text);
        return calls.empty() ? Span{}
                             : spanAt(m_node.source->text, calls[0].begin, calls[0].end - calls[0].begin);
    }

    Span ownSpan() const {
        const auto argument = findConfigArgument(m_node.source->text, {"event_time"});
        return argument ? argument->span : Span{};
    }

    std::vector<Fix> eventTimeFixes(NodeIndex index, const std::vector<Column>& candidates) const {
        const Node& node = m_manifest.node(index);
        std::vector<Fix> fixes;
        for (const Column& column : candidates) {
            const Yaml value = Yaml::ofText(columnSql(m_workspace.dialect(), column.name));
            const std::string title = "Use " + column.name;
            if (fixes.size() == maxFixes || node.package != m_manifest.projectName ||
                value.text == node.config.eventTime || std::ranges::count(fixes, title, &Fix::title) > 0)
                continue;
            fixes.push_back({title, index != m_index && node.config.eventTime.empty()
                                        ? setInProperties(node, "event_time", value)
                                        : changeSetting(m_workspace.manifest, index,
                                                        *findSettingField("event_time"), value)});
        }
        return fixes;
    }

    /// An undated input is an ordinary lookup, unless nothing is filtered or it has the model's time column.
    void checkUndated(NodeIndex index) {
        const Node& input = m_manifest.node(index);
        const std::vector<Column> columns = columnsOf(m_workspace, input);
        const auto own = bareColumn(m_node.config.eventTime, m_flavour);
        std::vector<Column> candidates = timeColumns(columns);
        if (own && findColumn(columns, m_node.config.eventTime))
            candidates.insert(candidates.begin(), {*own});
        else if (std::ranges::any_of(m_inputs, &NodeInput::filtered))
            return;
        else if (own && m_workspace.catalog->knownColumns(input.relation).empty())
            candidates.push_back({*own});
        const auto calls = findReferencesTo(m_manifest, index, m_node.source->text);
        const bool meantWhole = !calls.empty() && calls[0].reference.rendered;
        if (!meantWhole && (!candidates.empty() || m_inputs.size() == 1))
            add(fmt::format("{} has no event_time, so every batch reads all of it", input.name),
                spanOf(index), eventTimeFixes(index, candidates));
    }

    void checkEventTimeColumn(NodeIndex index, Span span) {
        const Node& node = m_manifest.node(index);
        const auto name = bareColumn(node.config.eventTime, m_flavour);
        const std::vector<Column> columns = m_workspace.catalog->knownColumns(node.relation);
        if (!name || columns.empty())
            return;
        const Column* column = findColumn(columns, node.config.eventTime);
        if (column && column->timeKind == TimeKind::NotTime)
            add(fmt::format("the event_time of {} is {}, which is {} and not a date or a time", node.name,
                            *name, column->type),
                span, eventTimeFixes(index, timeColumns(columns)));
        else if (!column && (index != m_index || !mayGive(*name)))
            add(fmt::format("the event_time of {} is {}, but it has no such column", node.name, *name), span,
                eventTimeFixes(index, timeColumns(columns)));
    }

    /// Whether the model's SQL names the column, or might take it from an input by `*`.
    bool mayGive(const std::string& column) const {
        if (!m_compiled)
            return true;
        const SqlTokens tokens = ownTokens();
        bool star = false;
        for (std::size_t i = 1; i < tokens.size(); ++i) {
            if (namesColumn(tokens[i], column))
                return true;
            star = star || (tokens[i].is('*') && !tokens[i - 1].is('('));
        }
        return star && (m_inputs.empty() || std::ranges::any_of(m_inputs, [&](const NodeInput& input) {
                            const auto known =
                                m_workspace.catalog->knownColumns(m_manifest.node(input.node).relation);
                            return known.empty() || std::ranges::any_of(known, [&](const Column& each) {
                                       return equalsIgnoringCase(each.name, column);
                                   });
                        }));
    }

    void checkOwnEventTime() {
        std::vector<Column> candidates = m_workspace.catalog->knownColumns(m_node.relation);
        for (const NodeInput& input : m_inputs)
            if (const auto name = bareColumn(m_manifest.node(input.node).config.eventTime, m_flavour))
                candidates.push_back({.name = *name, .timeKind = TimeKind::WallClock});
        std::erase_if(candidates, [&](const Column& column) { return !mayGive(column.name); });
        const std::string& eventTime = m_node.settings["event_time"].text;
        const auto name = bareColumn(eventTime, m_flavour);
        if (eventTime.empty())
            add("a microbatch model needs an event_time", {},
                eventTimeFixes(m_index, timeColumns(candidates)));
        else if (name && !mayGive(*name))
            add(fmt::format("the event_time is {}, but the model gives no such column", *name), ownSpan(),
                eventTimeFixes(m_index, timeColumns(candidates)));
        else
            checkEventTimeColumn(m_index, ownSpan());
    }

    /// The compiled SQL's tokens, less those that stand for inputs.
    SqlTokens ownTokens() const {
        SqlTokens tokens = sql::codeTokens(m_compiled->sql, m_flavour);
        std::erase_if(tokens, [&](const sql::Token& token) {
            return std::ranges::any_of(m_compiled->inputs, [&](const InputUse& use) {
                return token.offset >= use.text.offset && token.offset < use.text.offset + use.text.length;
            });
        });
        return tokens;
    }

    /// The `join` that brings in what stands at the offset, directly or by a CTE that only imports it.
    static SqlTokens::const_iterator joinOf(const SqlTokens& tokens, std::size_t offset) {
        const auto after = std::ranges::lower_bound(tokens, offset, {}, &sql::Token::offset);
        if (after != tokens.begin() && after[-1].is("join"))
            return after - 1;
        const auto open =
            std::find_if(std::reverse_iterator(after), tokens.rend(),
                         [](const sql::Token& token) { return token.is('(') || token.is(')'); });
        if (tokens.rend() - open < 3 || !open[0].is('(') || !open[1].is("as"))
            return tokens.end();
        return std::adjacent_find(after, tokens.end(),
                                  [&](const sql::Token& first, const sql::Token& second) {
                                      return first.is("join") && second.is(open[2].text);
                                  });
    }

    bool isLookedUp(NodeIndex input, const std::string& timeColumn) const {
        const SqlTokens tokens = ownTokens();
        return std::ranges::any_of(m_compiled->inputs, [&](const InputUse& use) {
            const auto join =
                use.node == input && use.filtered ? joinOf(tokens, use.text.offset) : tokens.end();
            if (join == tokens.end())
                return false;
            const auto end = std::find_if(join + 1, tokens.end(), [](const sql::Token& token) {
                return token.isAnyOf({"join", "where", "group", "order", "union", "select"});
            });
            return std::none_of(join, end,
                                [&](const sql::Token& token) { return namesColumn(token, timeColumn); });
        });
    }

    void checkFiltered(NodeIndex index) {
        checkEventTimeColumn(index, spanOf(index));
        const Node& input = m_manifest.node(index);
        const auto column = bareColumn(input.config.eventTime, m_flavour);
        if (!m_compiled || !column || std::ranges::count(m_inputs, true, &NodeInput::filtered) < 2 ||
            !isLookedUp(index, *column))
            return;
        const auto readWhole = [manifest = m_workspace.manifest, index](std::string text) {
            const auto calls = findReferencesTo(*manifest, index, text);
            for (const WrittenReference& call : std::views::reverse(calls))
                if (!call.reference.rendered)
                    text.insert(call.end, ".render()");
            return text;
        };
        add(fmt::format("{} is joined as a lookup but cut to the batch by {}, so its older rows never match",
                        input.name, *column),
            spanOf(index), {{"Read it whole", editOwnText(readWhole)}});
    }

    void checkCasts() {
        if (const auto cast = firstTimeCast(m_node.source->text))
            add("on SQLite this cast gives only the year, as a number",
                spanAt(m_node.source->text, cast->begin, cast->end - cast->begin),
                {{cast->date ? "Use date()" : "Use datetime()", editOwnText(withoutTimeCasts)}});
    }

    Edit editOwnText(std::function<std::string(std::string)> change) const {
        return [file = m_node.file, change = std::move(change)](const LoadOptions& options) {
            return changeFile(options, file, change);
        };
    }

    const Workspace& m_workspace;
    const Manifest& m_manifest;
    NodeIndex m_index;
    const Node& m_node;
    const Compiled* m_compiled;
    std::vector<NodeInput> m_inputs;
    sql::Flavour m_flavour;
    std::vector<Advice> m_advice;
};

} // namespace

std::vector<Advice> adviseOn(const Workspace& workspace, NodeIndex node, const Compiled* compiled) {
    const Node& model = workspace.manifest->node(node);
    if (model.kind != NodeKind::Model || !model.source || !model.configKnown || !model.unsupported.empty())
        return {};
    return Adviser(workspace, node, compiled).advise();
}

} // namespace daybook::design
