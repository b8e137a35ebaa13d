#pragma once

#include "base/result.h"
#include "jinja/value.h"

namespace daybook::jinja {

struct Program;

/// Where a template's text starts, for its errors.
struct Origin {
    std::string file;
    int line = 1;
    int column = 1;
};

/// Parsed Jinja. Immutable and cheap to copy; any number of threads may render it at once.
/// As in Jinja2, every line ending becomes `\n`, and one at the very end is dropped.
class Template {
public:
    /// Renders as no text.
    Template() = default;
    explicit Template(std::shared_ptr<const Program> program) : m_program(std::move(program)) {}

    static Result<Template> parse(std::string_view source, Origin origin = {});

    const std::shared_ptr<const Program>& program() const { return m_program; }

private:
    std::shared_ptr<const Program> m_program;
};

/// Whether the text has any of `{{`, `{%` and `{#`. Text without them need not be rendered.
bool hasJinja(std::string_view text);

/// A named block at the top level of a file.
struct Definition {
    enum class Kind { Macro, Test, Materialization, Docs, Snapshot };
    Kind kind = Kind::Macro;
    std::string name;    ///< As written: `unique` for `{% test unique(...) %}`.
    std::string adapter; ///< A materialization's: `default`, or the adapter that it names.
    Span span;           ///< Of the name.
    std::string source;  ///< The whole block, with its tags.

    /// For a macro, test or materialization: a callable, which any thread may call. A name that it does not
    /// set is looked up in the context of the render that calls it.
    Value macro;
    std::vector<std::string> parameters;
    /// For docs and snapshots: what lies between the tags.
    Template body;
    /// The block did not parse. Its macro gives this error when called.
    std::optional<Diagnostic> error;
};

struct Definitions {
    std::vector<Definition> blocks;
    std::vector<Diagnostic> errors; ///< All of them, the blocks' own included.
};

/// Reads a file of macros, tests, docs or snapshots. As in dbt, whatever lies between the blocks is ignored.
Definitions parseDefinitions(std::string_view source, const std::string& file);

} // namespace daybook::jinja
