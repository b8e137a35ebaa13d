#include "design/aids/completion.h"

#include "base/lines.h"
#include "base/text.h"
#include "compile/outline.h"
#include "design/aids/colouring.h"
#include "design/aids/columns.h"
#include "design/aids/references.h"
#include "design/aids/search.h"
#include "design/editing/setting_fields.h"
#include "design/editing/text_change.h"
#include "jinja/tokens.h"

#include <fmt/format.h>

#include "design/file_kind.h"
#include <set>

namespace daybook::design {
namespace {

constexpr std::size_t maxCompletions = 100;

constexpr std::string_view otherConfigKeys =
    "alias cluster_by concurrent_batches database enabled full_refresh "
    "grants incremental_predicates indexes merge_exclude_columns "
    "merge_update_columns meta partition_by post_hook pre_hook schema "
    "sql_header tags";
constexpr std::string_view propertyKeys = "columns config data_tests data_type description identifier "
                                          "loaded_at_field models name seeds sources tables";
constexpr std::string_view contextFunctions =
    "config env_var is_incremental log ref return run_query source var";
constexpr std::string_view contextValues = "adapter execute model modules run_started_at target this";

/// The innermost open bracket before the cursor, within a Jinja tag.
struct OpenBracket {
    std::string_view callee; ///< For a dict or list, that of the call around it.
    std::string_view owner;  ///< For a dict or list, the key that it is the value of.
    std::string_view key;    ///< Of the argument being written, once its `=` or `:` is there.
    std::vector<std::string_view> strings;
};

/// What is being written in a tag.
struct TagContext {
    OpenBracket bracket;
    std::size_t from = 0;
    bool inString = false;
    std::string_view previous;
    std::string_view qualifier; ///< The name before a dot.
};

std::string_view lessQuotes(std::string_view text) {
    return text.size() >= 2 && (text[0] == '\'' || text[0] == '"') ? text.substr(1, text.size() - 2) : text;
}

OpenBracket innermostBracket(std::span<const jinja::Token> tag, std::string_view text) {
    std::vector<OpenBracket> open(1);
    for (std::size_t i = 1; i < tag.size(); ++i) {
        const std::string_view mark = tag[i].in(text);
        if (mark == "(")
            open.push_back({tag[i - 1].in(text)});
        else if (mark == "{" || mark == "[")
            open.push_back({open.back().callee, open.back().key, mark == "[" ? open.back().key : ""});
        else if ((mark == ")" || mark == "}" || mark == "]") && open.size() > 1)
            open.pop_back();
        else if (mark == "=" || mark == ":")
            open.back().key = lessQuotes(tag[i - 1].in(text));
        else if (mark == "," && open.back().key != open.back().owner)
            open.back().key = {};
        else if (tag[i].kind == jinja::TokenKind::String)
            open.back().strings.push_back(lessQuotes(mark));
    }
    return open.back();
}

std::optional<TagContext> tagContext(std::string_view before) {
    using enum jinja::TokenKind;
    std::vector<jinja::Token> tag;
    for (const jinja::Token& token : jinja::tokenize(before)) {
        if (token.kind == ExpressionBegin || token.kind == StatementBegin)
            tag = {token};
        else if (token.kind == ExpressionEnd || token.kind == StatementEnd)
            tag.clear();
        else if (!tag.empty())
            tag.push_back(token);
    }
    if (tag.empty())
        return std::nullopt;
    TagContext context{.from = wordStart(before, before.size())};
    context.inString = tag.back().kind == Invalid &&
                       std::string_view("'\"").find(before[tag.back().offset]) != std::string::npos;
    if (context.inString)
        context.from = tag.back().offset + 1;
    while (tag.size() > 1 && tag.back().offset + (context.inString ? 1 : 0) >= context.from)
        tag.pop_back();
    context.bracket = innermostBracket(tag, before);
    context.previous = tag.back().in(before);
    if (context.previous == "." && tag.size() > 2)
        context.qualifier = tag[tag.size() - 2].in(before);
    return context;
}

class Completer {
public:
    Completer(const Workspace& workspace, const std::string& file)
        : m_workspace(workspace), m_manifest(*workspace.manifest), m_node(nodeOfFile(m_manifest, file)) {}

    void inTag(const TagContext& context) {
        const OpenBracket& bracket = context.bracket;
        const bool atArgument = context.previous == "(" || context.previous == "," || context.previous == "{";
        if (context.previous.ends_with('\'') || context.previous.ends_with('"'))
            return;
        m_quote = context.inString ? "" : "'";
        if (bracket.callee == "ref" && atArgument)
            offerModels();
        else if (bracket.callee == "source" && atArgument)
            offerSources(bracket.strings.empty() ? "" : bracket.strings[0]);
        else if (bracket.callee == "var" && context.previous == "(")
            offerVars();
        else if (bracket.callee == "config" && !bracket.key.empty() && findSettingField(bracket.key))
            offerValues(bracket.key);
        else if (bracket.callee == "config" && atArgument && !bracket.owner.empty())
            offerKeys(std::string(bracket.owner) + ".", "");
        else if (!context.inString)
            offerNames(context, bracket.callee == "config" && atArgument);
    }

    void inYaml(std::string_view line) {
        const std::size_t start = std::min(line.find_first_not_of(" -+"), line.size());
        const std::size_t colon = line.find(": ", start);
        if (colon != std::string_view::npos)
            return offerValues(line.substr(start, colon - start));
        if (start < line.size())
            return;
        for (const std::string_view map : {"", "partition_by.", "meta."})
            offerKeys(map, ": ");
        offerWords(propertyKeys, Completion::Kind::Setting, ": ");
    }

    void offerColumns(std::string_view text) {
        std::set<NodeIndex> inputs;
        if (m_node)
            inputs.insert(m_manifest.parents[*m_node].begin(), m_manifest.parents[*m_node].end());
        for (const WrittenReference& written : findReferences(text))
            if (const auto input = resolve(m_manifest, written.reference, m_manifest.projectName))
                inputs.insert(*input);
        for (const NodeIndex input : inputs)
            for (const Column& column : columnsOf(m_workspace, m_manifest.node(input)))
                offer(Completion::Kind::Column, columnSql(m_workspace.dialect(), column.name),
                      fmt::format("{}  {}", m_manifest.node(input).name, toLower(column.type)));
    }

    std::vector<Completion> best(std::string_view typed) {
        std::multimap<Match, Completion> ranked;
        std::set<std::string> seen;
        for (Completion& item : m_items)
            if (const Match match = matchOf(typed, item.name);
                match <= Match::Inside && seen.insert(item.name).second)
                ranked.emplace(match, std::move(item));
        std::vector<Completion> items;
        for (auto& [rank, item] : ranked)
            if (items.size() < maxCompletions)
                items.push_back(std::move(item));
        return items;
    }

private:
    void offer(Completion::Kind kind, std::string_view name, std::string detail = {},
               std::string_view suffix = {}) {
        m_items.push_back(
            {kind, std::string(name), std::move(detail), fmt::format("{0}{1}{0}{2}", m_quote, name, suffix)});
    }

    void offerWords(std::string_view words, Completion::Kind kind, std::string_view suffix) {
        for (const std::string_view word : split(words, " "))
            offer(kind, word, {}, suffix);
    }

    void offerModels() {
        for (NodeIndex index = 0; index < m_manifest.nodes.size(); ++index)
            if (const Node& node = m_manifest.node(index);
                index != m_node && (node.kind == NodeKind::Model || node.kind == NodeKind::Seed ||
                                    node.kind == NodeKind::Snapshot))
                offer(Completion::Kind::Model, node.name, node.config.materialized);
    }

    void offerSources(std::string_view source) {
        for (const auto& node : m_manifest.nodes) {
            const std::string_view owner = std::string_view(node->name).substr(0, node->name.find('.'));
            if (node->kind == NodeKind::Source && (source.empty() || source == owner))
                offer(Completion::Kind::Source,
                      source.empty() ? owner : std::string_view(node->name).substr(owner.size() + 1));
        }
    }

    void offerVars() {
        for (const VarOutline& var : varsOf(m_manifest))
            offer(Completion::Kind::Var, var.name, toText(var.value));
    }

    void offerKeys(std::string_view map, std::string_view suffix) {
        for (const SettingField& field : settingFields())
            if (field.key == fmt::format("{}{}", map, field.name()))
                offer(Completion::Kind::Setting, field.name(), std::string(field.help), suffix);
        if (map.empty())
            offerWords(otherConfigKeys, Completion::Kind::Setting, suffix);
    }

    void offerValues(std::string_view key) {
        const SettingField* field = findSettingField(key);
        if (!field)
            return;
        if (field->kind == SettingField::Kind::Flag)
            m_quote = {};
        for (const std::string_view choice : field->choices)
            offer(Completion::Kind::Value, choice);
        if (field->kind == SettingField::Kind::Column || key == "unique_key")
            offerColumns({});
    }

    void offerNames(const TagContext& context, bool configKeys) {
        m_quote = {};
        if (configKeys)
            return offerKeys("", "=");
        if (context.previous == "|") {
            for (const std::string_view filter : jinja::filterNames())
                offer(Completion::Kind::Macro, filter);
            return;
        }
        if (context.previous != ".") {
            offerWords(contextFunctions, Completion::Kind::Macro, "(");
            offerWords(contextValues, Completion::Kind::Var, "");
        }
        for (const MacroOutline& macro : macrosOf(m_manifest)) {
            const std::string signature = "(" + join(macro.parameters, ", ") + ")";
            if (macro.name.find("__") != std::string::npos)
                continue;
            if (context.previous == "." ? macro.package == context.qualifier
                                        : macro.package == m_manifest.projectName)
                offer(Completion::Kind::Macro, macro.name, signature, "(");
            else if (context.previous != ".")
                offer(Completion::Kind::Macro, macro.package + "." + macro.name, signature, "(");
        }
    }

    const Workspace& m_workspace;
    const Manifest& m_manifest;
    std::optional<NodeIndex> m_node;
    std::string_view m_quote;
    std::vector<Completion> m_items;
};

} // namespace

Completions complete(const Workspace& workspace, const std::string& file, std::string_view text,
                     std::size_t cursor) {
    const std::string_view before = text.substr(0, cursor);
    Completer completer(workspace, file);
    std::size_t from = wordStart(text, cursor);
    if (const auto context = tagContext(before)) {
        from = context->from;
        completer.inTag(*context);
    } else if (kindOfFile(file) == FileKind::Sql) {
        const auto inks = colourTemplate(before, workspace.dialect().flavour());
        if (inks.empty() ||
            (inks.back() != Ink::Comment && inks.back() != Ink::String && inks.back() != Ink::Number))
            completer.offerColumns(text);
    } else if (kindOfFile(file) == FileKind::Yaml) {
        const std::size_t line = lineStart(text, from);
        completer.inYaml(text.substr(line, from - line));
    }
    return {from, completer.best(before.substr(from))};
}

} // namespace daybook::design
