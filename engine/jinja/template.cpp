#include "jinja/template.h"

#include "jinja/eval/macro.h"
#include "jinja/syntax/parser.h"

#include <algorithm>
#include <map>

namespace daybook::jinja {
namespace {

constexpr std::pair<std::string_view, Definition::Kind> definitionTags[] = {
    {"macro", Definition::Kind::Macro},
    {"test", Definition::Kind::Test},
    {"materialization", Definition::Kind::Materialization},
    {"docs", Definition::Kind::Docs},
    {"snapshot", Definition::Kind::Snapshot},
};

/// Finds a file's blocks by their tags alone, and parses each apart, so that a fault stays with its block.
class DefinitionReader {
public:
    DefinitionReader(std::string_view source, const std::string& file)
        : m_file(source, {file}), m_source(m_file.source), m_tokens(tokenize(m_source)) {}

    Definitions read() {
        const std::vector<Block> blocks = findBlocks();
        std::size_t done = 0;
        for (auto block = blocks.begin(); block != blocks.end(); ++block) {
            if (block->first < done)
                continue;
            const std::size_t next = block + 1 == blocks.end() ? m_tokens.size() : (block + 1)->first;
            done = block->end.value_or(next);
            add(*block, done);
        }
        return std::move(m_result);
    }

private:
    /// Tokens from `first` up to `end`, which an unclosed block lacks.
    struct Block {
        Definition::Kind kind;
        std::size_t first;
        std::optional<std::size_t> end;
    };

    std::string_view text(std::size_t token) const {
        return token < m_tokens.size() ? m_tokens[token].in(m_source) : m_source.substr(m_source.size());
    }

    std::vector<Block> findBlocks() const {
        std::vector<Block> blocks;
        std::map<Definition::Kind, std::vector<std::size_t>> open;
        for (std::size_t i = 0; i < m_tokens.size(); ++i) {
            if (m_tokens[i].kind != TokenKind::StatementBegin)
                continue;
            const std::string_view tag = text(i + 1);
            for (const auto& [name, kind] : definitionTags) {
                if (tag == name) {
                    open[kind].push_back(blocks.size());
                    blocks.push_back({kind, i, std::nullopt});
                } else if (tag.starts_with("end") && tag.substr(3) == name && !open[kind].empty()) {
                    blocks[open[kind].back()].end = std::min(i + 3, m_tokens.size());
                    open[kind].pop_back();
                }
            }
        }
        return blocks;
    }

    std::string adapterOf(const Block& block, std::size_t end) const {
        for (std::size_t i = block.first; i + 2 < end && m_tokens[i].kind != TokenKind::StatementEnd; ++i)
            if (text(i) == "adapter" && m_tokens[i + 2].kind == TokenKind::String)
                return decodeString(text(i + 2)).value_or("");
        return "default";
    }

    void add(const Block& block, std::size_t end) {
        const Token& last = m_tokens[end - 1];
        const std::string_view source =
            m_source.substr(0, last.offset + last.length).substr(m_tokens[block.first].offset);
        const Span start = m_file.spanOf(source);
        const std::size_t name = block.first + 2;
        Definition definition{
            .kind = block.kind,
            .name = std::string(text(name)),
            .adapter = block.kind == Definition::Kind::Materialization ? adapterOf(block, end) : "",
            .span = m_file.spanOf(text(name)),
            .source = std::string(source)};
        const Result<Template> parsed =
            Template::parse(source, {m_file.origin.file, start.line, start.column});
        if (!parsed) {
            m_result.errors.push_back(parsed.error());
            definition.error = parsed.error();
            definition.macro = constantFunction(fail(parsed.error()));
        } else if (block.kind == Definition::Kind::Docs || block.kind == Definition::Kind::Snapshot) {
            definition.body = *parsed;
        } else {
            const Statement& macro = *parsed->program()->body.front();
            definition.macro = std::make_shared<Macro>(parsed->program(), macro);
            for (const Binding& parameter : macro.bindings)
                definition.parameters.emplace_back(parameter.target->text);
        }
        if (name < end && m_tokens[name].kind == TokenKind::Name)
            m_result.blocks.push_back(std::move(definition));
    }

    const Program m_file;
    std::string_view m_source;
    std::vector<Token> m_tokens;
    Definitions m_result;
};

} // namespace

Result<Template> Template::parse(std::string_view source, Origin origin) {
    return caught([&] {
        auto program = std::make_shared<Program>(source, std::move(origin));
        Parser(*program).parseTemplate();
        return Template(std::move(program));
    });
}

bool hasJinja(std::string_view text) {
    return std::ranges::any_of(std::array{"{{", "{%", "{#"}, [&](std::string_view opener) {
        return text.find(opener) != std::string_view::npos;
    });
}

Definitions parseDefinitions(std::string_view source, const std::string& file) {
    return DefinitionReader(source, file).read();
}

} // namespace daybook::jinja
